//! A page that is one file: markup, styles, data and scripts.
//!
//! The data are JSON arrays in gzip and Base64, one element for some hundred items. That keeps the file
//! small, lets a page unpack a part only when it is needed, and leaves no way for a name to become markup.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use super::markup;
use crate::Result;
use crate::number::push_line;
use crate::parallel::write_in_parallel;

/// What every page of one kind has.
pub(crate) struct Template {
    pub body: &'static str,
    pub style: &'static str,
    /// They run as one module, after `page.js`.
    pub scripts: &'static [&'static str],
}

/// A page that is being written.
#[must_use = "call `finish` to complete the page"]
pub(crate) struct Page<'a> {
    out: &'a mut dyn Write,
    template: &'static Template,
}

impl<'a> Page<'a> {
    /// Writes the markup, and `about` as the one item of the data of that name.
    pub fn begin(
        out: &'a mut dyn Write,
        template: &'static Template,
        title: &str,
        about: &(impl Serialize + Sync),
    ) -> Result<Self> {
        write!(
            out,
            include_str!("assets/head.html"),
            title = markup(title),
            style = [include_str!("assets/page.css"), template.style].concat(),
            body = template.body,
        )?;
        let mut page = Self { out, template };
        page.data("about", &[about], push_json)?;
        Ok(page)
    }

    /// Adds a named list. `push` appends one item as JSON.
    pub fn data<T: Sync>(
        &mut self,
        name: &str,
        items: &[T],
        push: impl Fn(&mut Vec<u8>, &T) + Sync,
    ) -> Result<()> {
        write_in_parallel(self.out, items, |out, items| {
            let mut json = Vec::new();
            for item in items {
                json.push(if json.is_empty() { b'[' } else { b',' });
                push(&mut json, item);
            }
            json.push(b']');
            let mut gzip = GzEncoder::new(Vec::new(), Compression::new(3));
            let packed =
                gzip.write_all(&json).and_then(|()| gzip.finish()).expect("a vector takes any bytes");
            let (count, text) = (items.len(), BASE64_STANDARD.encode(packed));
            push_line!(
                out,
                r#"<script type="application/gzip" class="{name}" data-count="{count}">{text}</script>"#
            );
        })
    }

    pub fn finish(self) -> Result<()> {
        let (shared, own) = (include_str!("assets/page.js"), self.template.scripts.join("\n"));
        Ok(writeln!(self.out, "<script type=\"module\">\n{shared}\n{own}</script>\n</body>\n</html>")?)
    }
}

pub(crate) fn push_json(out: &mut Vec<u8>, item: &impl Serialize) {
    serde_json::to_writer(out, item).expect("a page's data are plain values");
}
