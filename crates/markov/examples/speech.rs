//! Words as left-to-right HMMs over mixtures: one alone is classified, and several in a row are read.

use malleus_markov::{Gaussian, Hmm, Mixture, Network, Part, Result, Transitions, classify};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A sound with two features, as a low and a high voice make it.
fn sound([first, second]: [f64; 2]) -> Result<Mixture> {
    let voice = |pitch| Ok(vec![Gaussian::new(first + pitch, 0.2)?, Gaussian::new(second + pitch, 0.2)?]);
    Mixture::new(vec![0.5, 0.5], vec![voice(-0.5)?, voice(0.5)?])
}

fn word(label: &str, sounds: [[f64; 2]; 3]) -> Result<Part<&str, Mixture>> {
    let sounds = sounds.into_iter().map(sound).collect::<Result<_>>()?;
    let hmm = Hmm::new(vec![1.0, 0.0, 0.0], Transitions::left_to_right(3, 0.6)?, sounds)?;
    Ok(Part { label, hmm, leave: 0.2 })
}

fn main() -> Result<()> {
    let (n, o, a, t) = ([0.0, 0.0], [3.0, 0.0], [0.0, 3.0], [3.0, 3.0]);
    let words = [word("not", [n, o, t])?, word("tan", [t, a, n])?, word("ant", [a, n, t])?];
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut say = |word: usize| words[word].hmm.sample(15, random).1;

    let verdict = classify(words.iter().map(|word| &word.hmm), &say(1))?;
    println!("said tan, heard {}", words[verdict.best].label);

    let network = Network::new(&words, &[1.0 / 3.0; 3], &Transitions::sticky(3, 1.0 / 3.0)?)?;
    println!("said not not tan ant, heard:");
    for heard in network.read(&[0, 0, 1, 2].map(say).concat())? {
        println!("  {} at {:?}", heard.label, heard.span);
    }
    Ok(())
}
