//! What a new game is made of, in each language.

/// A file's path in the new folder, and its text.
pub type File = (&'static str, &'static str);

/// Files with these names, from a folder of the project, for a folder of the new game.
macro_rules! files {
    ($to:literal, $from:literal, $($name:literal),+) => {
        &[$((concat!($to, $name), include_str!(concat!("../../../", $from, "/", $name)))),+]
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Rust,
    Python,
    Web,
    Csharp,
}

/// In all its texts, `my-game` and `My Game` stand for the game's name and title.
pub struct Template {
    pub files: &'static [File],
    /// The client is in no registry, so the game gets a copy.
    pub client: &'static [File],
    /// The line of the manifest that starts the game.
    pub start: &'static str,
    pub build: &'static str,
    pub test: &'static str,
    /// What the game needs besides its language's own tools.
    pub needs: &'static str,
    pub git_ignores: &'static str,
}

pub const COMMON: &[File] = files!("", "tools/templates", "README.md", "game.toml", "scene.toml");

impl Language {
    pub fn template(self) -> Template {
        match self {
            Self::Rust => Template {
                files: &[
                    ("Cargo.toml", include_str!("../../templates/rust/Cargo.toml.in")),
                    ("src/main.rs", include_str!("../../../client-game/kit/examples/marbles.rs")),
                ],
                client: &[],
                start: r#"command = ["target/debug/my-game"]"#,
                build: "cargo build",
                test: "cargo test",
                needs: "Rust and a C compiler",
                git_ignores: "/target\n",
            },
            Self::Python => Template {
                files: files!("", "tools/templates/python", "game.py", "requirements.txt", "rules.py", "test_game.py"),
                client: files!(
                    "tabletide/",
                    "protocol/clients/python/tabletide",
                    "__init__.py",
                    "_client.py",
                    "_geometry.py",
                    "_gestures.py",
                    "_launcher.py",
                    "_messages.py",
                    "_predictor.py",
                    "_projector.py",
                    "_state.py",
                    "_warp.py",
                    "py.typed"
                ),
                start: r#"command = [".venv/bin/python", "game.py"]"#,
                build: "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
                test: ".venv/bin/python -m unittest",
                needs: "Python 3.11 or later",
                git_ignores: "/.venv\n__pycache__\n",
            },
            Self::Web => Template {
                files: files!(
                    "",
                    "tools/templates/web",
                    "game.js",
                    "game.test.js",
                    "index.html",
                    "package.json",
                    "rules.js"
                ),
                client: files!(
                    "js/",
                    "protocol/clients/js",
                    "geometry.js",
                    "gestures.js",
                    "predictor.js",
                    "projector.js",
                    "tabletide.js"
                ),
                start: r#"page = "index.html""#,
                build: "npm install",
                test: "npm test",
                needs: "Chromium or Chrome, and for its test Node 20 or later",
                git_ignores: "/node_modules\n",
            },
            Self::Csharp => Template {
                files: files!(
                    "",
                    "tools/templates/csharp",
                    "Program.cs",
                    "Rules.cs",
                    "Test.cs",
                    "Window.cs",
                    "game.csproj"
                ),
                client: files!(
                    "Tabletide/",
                    "protocol/clients/csharp/Runtime",
                    "Client.cs",
                    "Connection.cs",
                    "ConvexParts.cs",
                    "Distances.cs",
                    "Gestures.cs",
                    "HeightMap.cs",
                    "Inbox.cs",
                    "Launcher.cs",
                    "MessageReader.cs",
                    "Messages.cs",
                    "Predictor.cs",
                    "Projector.cs",
                    "ReusedList.cs",
                    "SandMesh.cs",
                    "TableState.cs"
                ),
                start: r#"command = ["dotnet", "build/game.dll"]"#,
                build: "dotnet build",
                test: "dotnet build/game.dll test",
                needs: "the .NET SDK 8, and the library SDL 2 (libsdl2-2.0-0 on Debian)",
                git_ignores: "/build\n/obj\n",
            },
        }
    }
}
