//! The command that starts an entry's server, for a handshake.

use super::launch::Launch;
use crate::probe::Start;
use crate::target::Source;

/// An entry's own command, with a stand-in for each secret among its variables.
pub fn of_entry(launch: &Launch) -> Start {
    let files = &launch.scanner.files;
    let mut words: Vec<_> = launch.entry.words.iter().map(|word| launch.expand(word)).collect();
    if let [line] = &words[..]
        && line.contains(' ')
        && !files.exists(line)
    {
        words = vec!["sh".into(), "-c".into(), line.clone()];
    }
    let local = launch.sources.iter().filter_map(|source| match source {
        Source::Path(_) | Source::Program { .. } => files.real(&source.to_string()),
        _ => None,
    });
    let own: Vec<_> = local.chain(launch.scripts.iter().filter_map(|script| files.real(script))).collect();
    let starts = launch.starting_folders();
    let holds = |folder: &&String, word: &str| !word.starts_with('/') && files.exists(&format!("{folder}/{word}"));
    let mut named = words.iter().flat_map(|word| word.split(' ')).filter(|word| !word.is_empty());
    let folder = match launch.entry.folder.as_deref().map(|folder| launch.expand(folder)) {
        Some(given) => Some(
            starts.iter().find(|start| holds(start, &given)).map_or(given.clone(), |start| format!("{start}/{given}")),
        ),
        None => named
            .find_map(|word| starts.iter().find(|start| holds(start, word)))
            .or(starts.first())
            .filter(|_| !own.is_empty())
            .cloned(),
    };
    let variable = |(name, value): &(String, String)| {
        (name.clone(), if launch.secrets.are_in(value) { "placeholder".into() } else { launch.expand(value) })
    };
    let (folder, variables) =
        (folder.and_then(|it| files.real(&it)), launch.entry.variables.iter().map(variable).collect());
    Start { words, folder, variables, own }
}
