//! The `GA`, `TC` and `NC` lines, which Stockholm and HMMER's files share.

use malleus_core::{Cutoff, Cutoffs};

use crate::number::parse_real;

/// Sets the cutoff that `tag` names from text such as `25.0 21.5;`. Other tags change nothing.
pub(crate) fn read(cutoffs: &mut Cutoffs, tag: &[u8], text: &[u8]) -> Result<(), String> {
    let cutoff = match tag {
        b"GA" => &mut cutoffs.gathering,
        b"TC" => &mut cutoffs.trusted,
        b"NC" => &mut cutoffs.noise,
        _ => return Ok(()),
    };
    let words = text.split(|&byte| byte == b';' || byte.is_ascii_whitespace());
    // Older releases of Rfam write "undefined".
    let mut numbers = words.filter(|&word| !word.is_empty() && word != b"undefined").map(parse_real);
    if let Some(target) = numbers.next().transpose()? {
        *cutoff = Some(Cutoff { target, domain: numbers.next().transpose()?.unwrap_or(target) });
    }
    Ok(())
}

/// The cutoffs that are set, each with its tag.
pub(crate) fn tagged(cutoffs: &Cutoffs) -> impl Iterator<Item = (&'static str, Cutoff)> {
    let all = [("GA", cutoffs.gathering), ("TC", cutoffs.trusted), ("NC", cutoffs.noise)];
    all.into_iter().filter_map(|(tag, cutoff)| Some((tag, cutoff?)))
}
