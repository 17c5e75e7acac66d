//! Reading the settings file, with the real list of games.

use anyhow::Result;
use tabletide_kit::{Settings, Tuning};
use tabletide_rules::{cannons, orbit, sandbox, tanks, turns};

use crate::check_settings;
use crate::games::{OrbitOptions, SandboxOptions, launcher};
use crate::tabletop::TabletopOptions;

fn read(text: &str) -> Result<Settings> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    launcher().read_settings(Some(file.path()), None)
}

#[test]
fn the_tuning_in_the_sample_of_version_1_keeps_its_meaning() {
    let settings = read(include_str!("../kit/tests/samples/settings-1.toml")).unwrap();
    let cannons: cannons::Tuning = settings.tuning("cannons");
    let sandbox: sandbox::Tuning = settings.tuning("sandbox");
    assert_eq!((cannons.base_health, cannons.charge_s), (5, 2.0));
    assert_eq!((sandbox.bounce, cannons.bounce), (0.25, cannons::Tuning::default().bounce));
}

#[test]
fn the_documented_file_has_every_knob_at_its_usual_value() {
    let text = include_str!("../../docs/games.toml");
    let all = |it: Settings| {
        let options = (it.options::<SandboxOptions>(), it.options::<OrbitOptions>(), it.options::<TabletopOptions>());
        format!("{it:?} {options:?}")
    };
    assert_eq!(all(read(text).unwrap()), all(launcher().read_settings(None, None).unwrap()));
    let games = [
        cannons::Tuning::KNOBS,
        sandbox::Tuning::KNOBS,
        tanks::Tuning::KNOBS,
        orbit::Tuning::KNOBS,
        turns::Tuning::KNOBS,
    ];
    for knob in games.into_iter().flatten() {
        let range = format!("# {} to {}", knob.range.start(), knob.range.end());
        assert!(
            text.lines().any(|line| line.starts_with(&format!("{} = ", knob.name)) && line.contains(&range)),
            "{knob:?}"
        );
    }
}

#[test]
fn the_sandboxs_paths_start_from_the_files_folder() {
    let folder = tempfile::tempdir().unwrap();
    let [file, colours, saves] = ["games.toml", "night.cpt", "saves"].map(|name| folder.path().join(name));
    std::fs::write(colours, "0 black 1 white").unwrap();
    std::fs::write(&file, "[sandbox]\ncolours = 'night.cpt'\nlandscapes = 'saves'\npinned_sea_mm = -5").unwrap();
    let SandboxOptions { palette, folder, pinned_sea_mm, .. } =
        launcher().read_settings(Some(&file), None).unwrap().options::<SandboxOptions>().clone();
    assert_eq!((palette.name.as_str(), folder, pinned_sea_mm), ("night", saves, Some(-5.0)));
}

#[test]
fn a_check_reads_the_colour_map_that_the_file_names() {
    let folder = tempfile::tempdir().unwrap();
    let [file, colours] = ["games.toml", "night.cpt"].map(|name| folder.path().join(name));
    std::fs::write(&file, "sandbox.colours = 'night.cpt'").unwrap();
    assert!(check_settings(&file).unwrap_err().to_string().contains("there is no colour map"));
    for (text, is_good) in [("0 black 1", false), ("0 black 1 white", true)] {
        std::fs::write(&colours, text).unwrap();
        assert_eq!(check_settings(&file).is_ok(), is_good);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, words) in [
        ("[orbit]\nvolume = 1", "but `volume` belongs at the top"),
        ("\n[sandbx]", "the nearest known key is `sandbox`"),
        ("\ncolours = 'mars'", "but `colours` belongs under [sandbox]"),
        ("\nvolum = 1", "the nearest known key is `volume`"),
        ("\ngames = []", "the list is empty"),
        ("\ngames = ['tank']", "the nearest known game is `tanks`"),
        ("\nvolume = 70", "volume: 70 is outside the range from 0 to 1"),
        ("\n[players.5]", "unknown player `5`"),
        ("[players.1]\nseat = 'botom'", "the nearest known seat is `bottom`"),
        ("[players.1]\naction = ['pad sout']", "the nearest known control is `pad south`"),
        ("[players.1]\naction = 'Space'", "expected a list"),
        ("players.1.up = ['I']\nplayers.2.menu = ['i']", "`i` is bound twice"),
        ("[sandbox]\ncolours = 'atlass'", "there is no colour map"),
        ("[orbit]\nquality = 'hi'", "the nearest known quality is `high`"),
        ("[orbit]\npolice = 'yes'", "expected a boolean"),
        ("\n[tuning.canons]", "the nearest known game is `cannons`"),
        ("[tuning.cannons]\nbase_helth = 1", "the nearest known key is `base_health`"),
        ("[tuning.cannons]\nbase_health = 2.5", "2.5 is not a whole number"),
        ("[tuning.cannons]\ncharge_s = nan", "not a finite number"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(":2: ") && message.contains(words), "{message}");
    }
}

#[test]
fn the_police_take_only_words_that_can_be_said() {
    let with = |words: &str| read(&format!("[orbit]\npolice = true\nbanned_words = [\n{words}]"));
    assert!(
        with(&format!("{:?}", OrbitOptions::default().banned_words).replace(['[', ']'], ""))
            .unwrap()
            .options::<OrbitOptions>()
            .has_police
    );
    assert_eq!(with("'Fiddle-sticks', 'rats'").unwrap().options::<OrbitOptions>().banned_words.len(), 2);
    for (words, reason) in [
        ("'rats', 'r*ts'", ":4: banned_words: '*' is in no English word"),
        ("", ":3: banned_words: the list is empty"),
        (&"'rats',".repeat(201), "the limit is 200"),
    ] {
        let message = with(words).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn the_wifi_code_keeps_odd_characters_as_text_and_a_bad_address_or_site_is_refused() {
    let wifi = read("[phones]\nwifi_name = 'Café; \"A\"'\nwifi_password = 'a:b\\c'")
        .unwrap()
        .options::<TabletopOptions>()
        .phones
        .wifi
        .clone()
        .unwrap();
    assert_eq!(wifi.code(), r#"WIFI:T:WPA;S:Café\; \"A\";P:a\:b\\c;;"#);
    for (text, reason) in [
        ("phones.listen = '7879'", "not an IP address and a port"),
        ("phones.address = 'my table'", "not an address"),
        ("phones.wifi_password = 'secret'", "add wifi_name"),
        ("panels.sites = ['example.org']", "not a web address"),
        ("panels.sites = ['http://table:78780']", "not a web address"),
        ("panels.sites = ['http://*']", "not a web address"),
        ("panels.sites = ['file:///etc']", "not a web address"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(":1: ") && message.contains(reason), "{message}");
    }
}
