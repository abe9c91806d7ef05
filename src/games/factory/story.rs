//! The factory's commands and outcomes in words.

use super::{Command, Outcome, Rect};
use crate::kernel::audit::story::{count, word};

pub fn command(command: &Command) -> String {
    let area = |Rect { x1, y1, x2, y2 }: &Rect| format!("from ({x1}, {y1}) to ({x2}, {y2})");
    match command {
        Command::PlaceMachine { kind, x, y, facing, setting } => {
            let setting = setting.as_ref().map(|setting| format!(", set to {setting}")).unwrap_or_default();
            format!("places a {} at ({x}, {y}), facing {}{setting}", word(kind), word(facing))
        }
        Command::LayBelt { path, .. } => {
            let [start, end] = [path.first(), path.last()].map(|tile| tile.copied().unwrap_or_default());
            format!("lays a belt along {}, from {start:?} to {end:?}", count(path.len(), "tile"))
        }
        Command::RemoveMachine { x, y } => format!("removes the machine at ({x}, {y})"),
        Command::RemoveArea(rect) => format!("removes the machines {}", area(rect)),
        Command::RotateMachine { x, y, facing } => {
            let turn = facing.map_or("clockwise".to_owned(), |facing| format!("to face {}", word(facing)));
            format!("turns the machine at ({x}, {y}) {turn}")
        }
        Command::ConfigureMachine { x, y, setting } => format!("sets the machine at ({x}, {y}) to {setting}"),
        Command::ClearItems(rect) => format!("empties the machines {}", area(rect)),
        Command::PasteBlueprint { x, y, facing, machines } => {
            format!("pastes {} at ({x}, {y}), facing {}", count(machines.len(), "machine"), word(facing))
        }
        Command::Undo { edit } => format!("undoes edit {edit}"),
        Command::UndoRest { edit } => format!("undoes what is left of edit {edit}"),
        Command::Rebuild { remove, machines } if machines.is_empty() => {
            format!("erases {}", count(remove.len(), "tile"))
        }
        Command::Rebuild { machines, .. } => format!("builds or turns {}", count(machines.len(), "machine")),
        Command::LoadEarlier { seq } => format!("loads the factory as it was before event {seq}"),
        Command::BuyUpgrade { track } => format!("buys an upgrade to {}", word(track)),
        Command::Advance { ticks } => format!("runs the factory for {}", count(*ticks, "tick")),
        Command::SaveGame { name } => format!("saves the factory as \"{name}\""),
        Command::LoadGame { name } => format!("loads the save \"{name}\""),
        Command::DeleteSave { name } => format!("deletes the save \"{name}\""),
        Command::Pause {} => "pauses the factory".to_owned(),
        Command::Resume {} => "resumes the factory".to_owned(),
        Command::Clock {} => "marks the factory's clock".to_owned(),
    }
}

pub fn outcome(outcome: &Outcome) -> Option<String> {
    Some(match outcome {
        Outcome::Edited { edit, removed, added } => format!("edit {edit}: {added} added, {removed} removed"),
        Outcome::ItemsCleared { machines } => format!("{} emptied", count(*machines, "machine")),
        Outcome::Ticked { tick, delivered, destroyed } => {
            format!(
                "tick {tick}: {} delivered so far, {destroyed} of them destroyed",
                count(*delivered, "item")
            )
        }
        Outcome::ChapterCompleted { chapter, tick } => {
            format!("chapter {chapter} is completed at tick {tick}")
        }
        Outcome::CampaignCompleted { tick } => format!("the campaign is won at tick {tick}"),
        Outcome::UpgradeBought { track, tier } => format!("{} rises to tier {tier}", word(track)),
        Outcome::GameSaved { tick } => format!("the save is of tick {tick}"),
        Outcome::GameLoaded { tick } => format!("the factory is back at tick {tick}"),
        Outcome::SaveDeleted {} | Outcome::Paused {} | Outcome::Resumed {} => return None,
    })
}
