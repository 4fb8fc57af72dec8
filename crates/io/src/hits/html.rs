//! Hits as a page: the rows of the table, and each domain's alignment, which is unpacked on demand.

use std::collections::BTreeMap;
use std::io::Write;

use rayon::prelude::*;
use serde_json::json;

use super::{Row, table};
use crate::number::push_formatted;
use crate::pages::{COLOURS, Page, Template, push_json};
use crate::{AlignmentStyle, Pairs, Result, TableFormat, text};

const TEMPLATE: Template = Template {
    body: include_str!("../pages/assets/hits/body.html"),
    style: include_str!("../pages/assets/hits/style.css"),
    scripts: &[
        include_str!("../pages/assets/hits/model.js"),
        include_str!("../pages/assets/hits/map.js"),
        include_str!("../pages/assets/hits/detail.js"),
        include_str!("../pages/assets/hits/columns.js"),
        include_str!("../pages/assets/hits/main.js"),
    ],
};

pub(super) fn write(out: &mut dyn Write, rows: &[Row]) -> Result<()> {
    let profiles: BTreeMap<_, _> = rows.iter().map(|row| (row.hit.query, &*row.hit.profile)).collect();
    let descriptions: BTreeMap<_, _> = profiles
        .iter()
        .map(|(query, profile)| (query, profile.label.description.as_deref().map(text::line)))
        .collect();
    let about = json!({ "colours": COLOURS, "descriptions": descriptions });
    let mut page = Page::begin(out, &TEMPLATE, "Search results", &about)?;

    // Names may repeat, so the places of the query and the target go with each row.
    let layout = table::layout(TableFormat::Jsonl);
    page.data("domains", rows, |out, row| {
        push_formatted(out, format_args!("[{},{},", row.hit.query, row.hit.target.index));
        table::push_row(out, &layout, row);
        out.push(b']');
    })?;

    let pairs: BTreeMap<_, _> = profiles
        .par_iter()
        .map(|(query, profile)| (query, Pairs::new(profile, AlignmentStyle::default())))
        .collect();
    page.data("alignments", rows, |out, Row { hit, domain, .. }| {
        push_json(out, &pairs[&hit.query].lines(&hit.row(domain)));
    })?;
    page.finish()
}
