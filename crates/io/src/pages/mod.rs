//! Pictures: logos as SVG, and what the HTML pages of alignments and hits have in common.

mod document;
mod glyphs;
mod logo;
mod palette;
mod svg;

pub(crate) use document::{Page, Template, push_json};
pub(crate) use logo::Logo;
pub(crate) use palette::COLOURS;
pub use svg::{LogoStyle, write_logos};

/// A page as an element of another, such as a notebook, `height` pixels high.
///
/// It is a sandboxed frame, so neither page's styles or scripts reach the other.
///
/// ```
/// let frame = malleus_io::embed_page("<p class=\"a\">", 400);
/// assert!(frame.contains("srcdoc=\"&lt;p class=&quot;a&quot;&gt;\""));
/// ```
pub fn embed_page(page: &str, height: u32) -> String {
    format!(
        "<iframe title=\"Malleus\" sandbox=\"allow-scripts allow-downloads\" \
         style=\"width:100%;height:{height}px;border:1px solid #d5d9de;box-sizing:border-box\" \
         srcdoc=\"{}\"></iframe>",
        escaped(page)
    )
}

/// A user's text, on one line, for an element or a quoted attribute of HTML or XML.
fn markup(text: &str) -> String {
    // XML cannot hold these two at all.
    escaped(&crate::text::line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
