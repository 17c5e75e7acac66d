//! The built-in languages against each other and against the games' source, and files that people write.

use std::fs;
use std::path::Path;

use tabletide_words::Language;

fn built_in(code: &str) -> Language {
    Language::find(code, Path::new("")).unwrap()
}

/// Everything in the folder that may hold a phrase, apart from tests.
fn source(folder: &Path) -> String {
    let read = |entry: fs::DirEntry| match (entry.path(), entry.file_name().to_str().unwrap()) {
        (_, "words" | "tests") => String::new(),
        (path, _) if path.is_dir() => source(&path),
        (path, _) => fs::read_to_string(path).unwrap_or_default(),
    };
    folder.read_dir().unwrap().flatten().map(read).collect()
}

#[test]
fn every_language_has_every_phrase_with_all_its_gaps() {
    let english = built_in("en").words;
    assert!(english.iter().all(|(key, words)| key == words));
    for code in ["de", "fr", "es"] {
        let words = built_in(code).words;
        assert!(words.keys().eq(english.keys()), "{code}");
        for (key, words) in words {
            assert_eq!(key.matches('{').count(), words.matches('{').count(), "{code}: {key}");
        }
    }
}

#[test]
fn each_phrase_that_the_games_look_up_is_in_the_files_and_each_in_the_files_is_used() {
    let folders = ["..", "../../docs/lessons", "../../daemon/src/calibrator"];
    let source = folders.map(|folder| source(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))).concat();
    let english = built_in("en").words;
    let mut missing = Vec::new();
    for call in ["tr(", "phrase(", "Refusal("] {
        let starts = source.match_indices(call).filter(|&(at, _)| !source[..at].ends_with(char::is_alphanumeric));
        let phrases =
            starts.filter_map(|(at, _)| source[at + call.len()..].trim_start().strip_prefix('"')?.split('"').next());
        missing.extend(phrases.filter(|phrase| !english.contains_key(*phrase)));
    }
    let unused = Vec::from_iter(english.keys().filter(|phrase| !source.contains(*phrase)));
    assert!(missing.is_empty() && unused.is_empty(), "missing: {missing:#?}\nunused: {unused:#?}");
}

#[test]
fn a_file_changes_a_built_in_language_or_adds_one_and_a_mistake_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        Language::find(name, folder.path()).map_err(|error| format!("{error:#}"))
    };
    let german = read("DE.toml", "\u{feff}Paused = 'Halt'\r\nResume = ''\r\n'No longer used' = 'x'").unwrap();
    assert_eq!([&german.words["Paused"], &german.words["Resume"]], ["Halt", "Weiter"]);
    assert_eq!(read("it.toml", "Paused = 'Pausa'").map(|it| (it.code, it.words.len())), Ok(("it".into(), 1)));
    assert!(
        read("it.toml", "\n'{} wins' = '{2} vince'").unwrap_err().contains("it.toml:2: \"{} wins\": it has more {}")
    );
    assert!(Language::find("german", folder.path()).unwrap_err().to_string().ends_with("one of en, de, fr, es"));
}
