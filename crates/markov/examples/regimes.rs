//! A Gaussian HMM learns the calm and the wild regime of a signal, without labels.

use malleus_markov::{Gaussian, Hmm, Result, Training, Transitions};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

fn model(stay: f64, calm: Gaussian, wild: Gaussian) -> Result<Hmm<Gaussian>> {
    Hmm::new(vec![0.5, 0.5], Transitions::sticky(2, stay)?, vec![calm, wild])
}

fn main() -> Result<()> {
    let truth = model(0.98, Gaussian::new(1.0, 0.25)?, Gaussian::new(-1.0, 4.0)?)?;
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let signals: Vec<_> = (0..20).map(|_| truth.sample(500, random).1).collect();

    let mut learned = model(0.7, Gaussian::new(0.1, 1.0)?, Gaussian::new(0.0, 2.0)?)?;
    println!("{} steps of Baum-Welch", learned.train(&signals, &Training::default())?.len());
    for (name, hmm) in [("true", truth), ("learned", learned)] {
        for state in 0..2 {
            let (bell, stay) = (hmm.emission(state), hmm.transitions().probability(state, state));
            println!(
                "{name} {state}: mean {:.2}, variance {:.2}, stays {stay:.3}",
                bell.mean(),
                bell.variance()
            );
        }
    }
    Ok(())
}
