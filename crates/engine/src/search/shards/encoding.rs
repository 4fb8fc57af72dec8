//! How a shard holds those options whose types serde does not know.

/// The filters, as their six numbers.
pub mod stringency {
    use malleus_core::filter::Stringency;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(stringency: &Option<Stringency>, to: S) -> Result<S::Ok, S::Error> {
        stringency.map(|Stringency { pvalues, bias_reach }| (pvalues, bias_reach)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Stringency>, D::Error> {
        Ok(Option::deserialize(from)?.map(|(pvalues, bias_reach)| Stringency { pvalues, bias_reach }))
    }
}

/// Whether the only strand is the minus one, and the number of the genetic code.
pub mod reading {
    use malleus_core::{GeneticCode, Strand};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::ReadingOptions;

    pub fn serialize<S: Serializer>(reading: &ReadingOptions, to: S) -> Result<S::Ok, S::Error> {
        let code =
            GeneticCode::numbers().find(|&code| GeneticCode::numbered(code) == Some(reading.genetic_code));
        (reading.strand.map(|strand| strand == Strand::Minus), code).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<ReadingOptions, D::Error> {
        let (is_minus, code): (Option<bool>, Option<u8>) = Deserialize::deserialize(from)?;
        let strand = is_minus.map(|is_minus| if is_minus { Strand::Minus } else { Strand::Plus });
        let genetic_code =
            code.and_then(GeneticCode::numbered).ok_or_else(|| Error::custom("no such code"))?;
        Ok(ReadingOptions { strand, genetic_code })
    }
}
