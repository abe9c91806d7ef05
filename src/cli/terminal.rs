//! Printing, where the reader may have left and the text may be a stranger's.

use std::io::{self, Write};

use crate::dice::Notice;
use crate::kernel::game::disturbs_line;

/// A reader that has left, such as `head`, must not change a verdict, so a failed write is ignored.
pub fn print(text: &str) {
    io::stdout().write_all(format!("{text}\n").as_bytes()).ok();
}

pub fn print_notes(notices: &[Notice]) {
    notices.iter().for_each(|notice| eprintln!("note: {}", printable(&notice.message)));
}

/// A forged log must not be able to move the cursor and overwrite its own verdict.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if disturbs_line(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}
