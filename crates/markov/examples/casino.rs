//! A categorical HMM finds out when a casino uses its loaded die.

use malleus_markov::{Categorical, Hmm, Result, Transitions};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

fn main() -> Result<()> {
    let dice = vec![
        Categorical::new(vec![1.0 / 6.0; 6])?,
        Categorical::new(vec![0.08, 0.08, 0.08, 0.08, 0.08, 0.6])?,
    ];
    let casino = Hmm::new(vec![0.5, 0.5], Transitions::sticky(2, 0.95)?, dice)?;
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let (truth, rolls) = casino.sample(90, random);

    let show = |path: &[usize]| path.iter().map(|&state| ['.', 'L'][state]).collect::<String>();
    let tenths = |die: &[f64]| format!("{:.0}", die[1] * 9.0);
    println!("rolls     {}", rolls.iter().map(|roll| (roll + 1).to_string()).collect::<String>());
    println!("truth     {}", show(&truth));
    println!("Viterbi   {}", show(&casino.viterbi(&rolls)?.states));
    println!("posterior {}", casino.posteriors(&rolls)?.iter().map(tenths).collect::<String>());
    for path in casino.sample_paths(&rolls, random)?.take(2) {
        println!("sampled   {}", show(&path));
    }
    Ok(())
}
