//! Follows JSON a byte at a time, to tell its strings from its structure.

#[derive(Default)]
pub(crate) struct Quoting {
    in_string: bool,
    escaped: bool,
}

impl Quoting {
    /// Takes the next byte, and says whether it is in a string.
    pub fn hides(&mut self, byte: u8) -> bool {
        self.in_string ^= byte == b'"' && !self.escaped;
        self.escaped = self.in_string && byte == b'\\' && !self.escaped;
        self.in_string
    }
}
