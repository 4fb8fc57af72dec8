//! A dynamic Bayes net tells a flat battery from a broken meter.

use malleus_markov::{Conditional, Dbn, Parent, Result, Variable};

/// Something that works (0) until it fails (1) for good.
fn failing(index: usize, risk: f64) -> Variable {
    let first = Some(Conditional { parents: vec![], table: vec![1.0, 0.0] });
    let usual = Conditional { parents: vec![Parent::Before(index)], table: vec![1.0 - risk, risk, 0.0, 1.0] };
    Variable { values: 2, first, usual }
}

fn sign(parents: Vec<Parent>, table: Vec<f64>) -> Variable {
    Variable { values: 2, first: None, usual: Conditional { parents, table } }
}

fn main() -> Result<()> {
    let (battery, meter) = (0, 1);
    let reads_empty = vec![0.98, 0.02, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0];
    let net = Dbn::new(vec![
        failing(battery, 0.01),
        failing(meter, 0.002),
        sign(vec![Parent::Now(battery), Parent::Now(meter)], reads_empty),
        sign(vec![Parent::Now(battery)], vec![0.99, 0.01, 0.01, 0.99]),
    ])?;
    let mut filter = net.filter();
    println!("meter reads  lamp    flat battery  broken meter");
    for (reading, lamp) in [(0, None), (1, None), (1, None), (1, None), (1, Some(0)), (1, Some(0))] {
        filter.observe(&[None, None, Some(reading), lamp])?;
        let [flat, broken] = [battery, meter].map(|part| filter.marginal(part).map_or(0.0, |p| p[1]));
        let lamp = lamp.map_or("unseen", |lamp| ["lit", "dark"][lamp]);
        println!("{:11}  {lamp:6}  {flat:12.3}  {broken:12.3}", ["full", "empty"][reading]);
    }
    Ok(())
}
