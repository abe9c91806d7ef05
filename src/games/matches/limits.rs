//! The bounds on what a match may put in the log. They are rules, so an audit applies them too.

pub const MAX_SOURCE_BYTES: usize = 512 << 10;
pub const MAX_OPTIONS_BYTES: usize = 1 << 20;
pub const MAX_ARGS_BYTES: usize = 64 << 10;
pub const MAX_RESULT_BYTES: usize = 256 << 10;
pub const MAX_NAME_BYTES: usize = 40;
pub const MAX_TITLE_CHARS: usize = 100;
pub const MAX_SEATS: u32 = 64;
pub const MAX_MOVES: usize = 200;
pub const MAX_MOVE_NAME_BYTES: usize = 64;
/// What one call may `say`.
pub const MAX_LINES: usize = 100;
pub const MAX_LINE_CHARS: usize = 1000;
/// A match is kept in memory for its replay, so it ends when it reaches either of these.
pub const MAX_STEPS: usize = 20_000;
pub const MAX_MATCH_BYTES: usize = 32 << 20;
/// With nobody left at the table, time-outs would go on for ever.
pub const MAX_TIMEOUTS_IN_A_ROW: u32 = 100;
const MAX_TURN_SECONDS: u32 = 30 * 24 * 60 * 60;

pub fn check_turn_seconds(seconds: Option<u32>) -> Result<(), String> {
    if seconds.is_some_and(|seconds| seconds > MAX_TURN_SECONDS) {
        return Err(format!("a turn may last {MAX_TURN_SECONDS} seconds at most, which is 30 days"));
    }
    Ok(())
}
