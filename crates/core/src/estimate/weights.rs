//! Position-based sequence weights (Henikoff and Henikoff, 1994), so that near copies count as one.

use super::columns::Coverage;
use super::rows::Rows;

/// A weight for each row; they add up to the number of rows.
///
/// Only the `marked` columns are looked at, or without them those in which most rows have a residue.
pub fn position_weights(rows: &dyn Rows, marked: Option<&[bool]>) -> Vec<f64> {
    let (size, codes, width) = (rows.alphabet().size(), rows.alphabet().codes(), rows.width());
    let (mut counts, mut coverage) = (vec![0_u32; width * codes], Coverage::new(width));
    rows.for_each(|_, residues| {
        let span = residues[0].column as usize..residues[residues.len() - 1].column as usize + 1;
        coverage.add(if 2 * span.len() < width { span } else { 0..width }, 1.0);
        residues
            .iter()
            .for_each(|residue| counts[residue.column as usize * codes + usize::from(residue.code)] += 1);
    });
    let is_full = |(column, rows): (&[u32], f64)| 2.0 * f64::from(column.iter().sum::<u32>()) > rows;
    let used =
        marked.map_or_else(|| counts.chunks(codes).zip(coverage.depths()).map(is_full).collect(), Vec::from);
    let uses_all = !used.contains(&true);

    let mut shares = vec![0.0_f32; counts.len()];
    for ((shares, counts), &is_used) in shares.chunks_mut(codes).zip(counts.chunks(codes)).zip(&used) {
        let kinds = counts[..size].iter().filter(|&&count| count > 0).count();
        for (share, &count) in shares.iter_mut().zip(&counts[..size]).filter(|_| is_used || uses_all) {
            *share = (kinds as f32 * count as f32).max(1.0).recip();
        }
    }
    let mut weights = vec![0.0; rows.count()];
    rows.for_each(|row, residues| {
        let shares = residues
            .iter()
            .map(|residue| shares[residue.column as usize * codes + usize::from(residue.code)]);
        let (sum, terms) =
            shares.fold((0.0, 0), |(sum, terms), share| (sum + share, terms + u32::from(share > 0.0)));
        weights[row] = f64::from(sum) / f64::from(terms.max(1));
    });
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    weights.iter().map(|weight| if mean > 0.0 { weight / mean } else { 1.0 }).collect()
}
