//! The few shapes that a logo is made of. Points are `[x, y]`, from the top left.

use malleus_core::Alphabet;

use crate::number::push_line;
use crate::pages::markup;

pub(super) const INK: &str = "#1c2128";
pub(super) const FAINT: &str = "#57606a";

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub(super) struct Pen(pub Vec<u8>);

pub(super) fn glyph_id(alphabet: Alphabet, letter: char) -> String {
    format!("malleus-{alphabet}-{letter}")
}

impl Pen {
    pub fn letter(&mut self, alphabet: Alphabet, letter: char, [x, y]: [f32; 2], size: [f32; 2]) {
        let (id, [across, down]) = (glyph_id(alphabet, letter), size.map(|side| side / 100.0));
        push_line!(
            &mut self.0,
            r##"<use xlink:href="#{id}" transform="matrix({across:.3} 0 0 {down:.4} {x:.1} {y:.2})"/>"##
        );
    }

    pub fn text(&mut self, [x, y]: [f32; 2], anchor: Anchor, fill: &str, text: &str) {
        let (anchor, text) = (["start", "middle", "end"][anchor as usize], markup(text));
        push_line!(
            &mut self.0,
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{fill}">{text}</text>"#
        );
    }

    /// Upright bars, each given by its middle and its height, that stand on `base`.
    pub fn bars(&mut self, base: f32, width: f32, fill: &str, bars: impl Iterator<Item = (f32, f32)>) {
        let bar =
            |(x, height): (f32, f32)| format!("M{} {base}v-{height:.2}h{width}V{base}z", x - width / 2.0);
        push_line!(&mut self.0, r#"<path fill="{fill}" d="{}"/>"#, bars.map(bar).collect::<String>());
    }

    /// Hairlines, as path data.
    pub fn lines(&mut self, stroke: &str, data: &str) {
        push_line!(&mut self.0, r#"<path fill="none" stroke="{stroke}" stroke-width="0.8" d="{data}"/>"#);
    }

    /// Draws a group with a title, which viewers show under the pointer.
    pub fn titled(&mut self, title: &str, draw: impl FnOnce(&mut Self)) {
        push_line!(&mut self.0, "<g><title>{}</title>", markup(title));
        draw(self);
        push_line!(&mut self.0, "</g>");
    }
}
