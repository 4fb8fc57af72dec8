//! A Markov chain learns the spelling of a text, tells it from nonsense, and babbles in its style.

use malleus_markov::{Chain, Result};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

const LETTERS: &[u8] = b" abcdefghijklmnopqrstuvwxyz";
const TEXT: &str = "the rain stays mainly in the plain and the train in the rain is late again ";

fn symbols(text: &str) -> Vec<u8> {
    text.bytes().map(|letter| letter.saturating_sub(b'a' - 1)).collect()
}

fn main() -> Result<()> {
    let chain = Chain::estimate(LETTERS.len(), 2, &[symbols(TEXT)], 0.001)?;
    for phrase in ["the main train", "eht niam niart"] {
        println!("{phrase}: log likelihood {:.1}", chain.log_likelihood(&symbols(phrase))?);
    }
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let babble = chain.sample(random).take(70).map(|symbol| char::from(LETTERS[usize::from(symbol)]));
    println!("{}", babble.collect::<String>());
    Ok(())
}
