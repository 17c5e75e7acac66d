//! A game's Rhai script, in a sandbox. It is a function from the game to figures, and keeps no state of its own.

mod budget;
mod commands;
mod drawing;
mod folder;
mod sources;
mod values;
mod web;
mod words;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;
use rhai::module_resolvers::DummyModuleResolver;
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FnPtr, FuncArgs, Map, Module, Scope};

use super::figure::Figure;
use super::picture::Picture;
use super::sounds::NAMED_SOUNDS;
use budget::Budget;
pub(super) use commands::Command;
pub(super) use folder::Folder;
pub(super) use sources::Sources;
use tabletide_kit::SynthParams;
use values::{ScriptResult, gather};

pub(super) type Enums = &'static [(&'static str, &'static [&'static str])];

pub(super) struct Script {
    engine: Engine,
    code: AST,
    sources: Sources,
    /// The script's constant `NAMES`.
    pub seat_names: Vec<String>,
    budget: Rc<Budget>,
}

impl Script {
    pub fn load(sources: &Sources, enums: Enums, is_timed: bool) -> Result<Self, String> {
        let sources = sources.clone();
        let constants = Rc::new(OnceCell::new());
        let budget = Rc::new(Budget::new(is_timed));
        let mut scope = Scope::new();
        let engine = engine(enums, constants.clone(), budget.clone());
        sources.check_each(&engine)?;
        let code = engine.compile(sources.joined()).map_err(|error| sources.explain(&error.into(), "the script"))?;
        budget
            .run(|| engine.run_ast_with_scope(scope.clear(), &code))
            .map_err(|error| sources.explain(&error, "the script"))?;
        constants.get_or_init(|| scope.iter().map(|(name, _, value)| (name.into(), value)).collect());
        let names = scope.get_value::<rhai::Array>("NAMES").unwrap_or_default();
        Ok(Self { engine, code, sources, seat_names: names.iter().map(Dynamic::to_string).collect(), budget })
    }

    pub fn scenery(&self, game: Dynamic, size: Vec2) -> Result<Picture, String> {
        if self.has("scenery") { self.picture("scenery", (game, size)) } else { Ok(Picture::default()) }
    }

    pub fn draw(&self, game: Dynamic, table: Map) -> Result<Picture, String> {
        self.picture("draw", (game, table))
    }

    pub fn sound(&self, game: Dynamic) -> Result<Option<&'static SynthParams>, String> {
        let name = if self.has("sound") { self.call("sound", (game,))? } else { Dynamic::UNIT };
        let params = NAMED_SOUNDS.iter().find(|(known, _)| *known == name.to_string()).map(|(_, params)| params);
        if params.is_none() && !name.is_unit() {
            return Err(self.sources.explain(&format!("there is no sound {name:?}").into(), "fn sound"));
        }
        Ok(params)
    }

    pub fn commands(&self, action: &Dynamic) -> Result<Vec<Command>, String> {
        let given = match action.clone().try_cast::<FnPtr>() {
            Some(callback) => self.budget.run(|| callback.call(&self.engine, &self.code, ())),
            None => Ok(action.clone()),
        };
        given.and_then(|given| gather(given, "a command")).map_err(|error| self.sources.explain(&error, "on_tap("))
    }

    pub fn place(&self, line: usize) -> String {
        self.sources.place(line)
    }

    fn has(&self, function: &str) -> bool {
        self.code.iter_functions().any(|defined| defined.name == function)
    }

    fn picture(&self, function: &str, arguments: impl FuncArgs + Clone) -> Result<Picture, String> {
        let figure: ScriptResult<Figure> = drawing::group(self.call(function, arguments)?);
        Ok(Picture::of(&figure.map_err(|error| self.sources.explain(&error, &format!("fn {function}")))?))
    }

    fn call(&self, function: &str, arguments: impl FuncArgs + Clone) -> Result<Dynamic, String> {
        let result = self.budget.run(|| {
            let options = CallFnOptions::new().eval_ast(false);
            self.engine.call_fn_with_options(options, &mut Scope::new(), &self.code, function, arguments.clone())
        });
        result.map_err(|error| match *error {
            EvalAltResult::ErrorFunctionNotFound(_, at) if at.is_none() => {
                let problem =
                    "it needs `fn draw(game, table)`, and may have `fn scenery(game, size)` and `fn sound(game)`";
                self.sources.explain(&problem.into(), &format!("fn {function}"))
            }
            _ => self.sources.explain(&error, &format!("fn {function}")),
        })
    }
}

fn engine(enums: Enums, constants: Rc<OnceCell<HashMap<String, Dynamic>>>, budget: Rc<Budget>) -> Engine {
    let mut engine = Engine::new();
    let clock = budget.clone();
    engine.on_progress(move |steps| clock.is_spent(steps).then_some(Dynamic::UNIT));
    engine.set_max_call_levels(24).set_max_expr_depths(96, 96);
    engine.set_max_string_size(1 << 16).set_max_array_size(1 << 15).set_max_map_size(1 << 15);
    engine.set_fail_on_invalid_map_property(true).set_module_resolver(DummyModuleResolver).disable_symbol("eval");
    engine.register_fn("sleep", |_: rhai::INT| -> ScriptResult<()> { Err("a script may not sleep".into()) });
    engine.register_fn("sleep", |_: rhai::FLOAT| -> ScriptResult<()> { Err("a script may not sleep".into()) });
    engine.on_print(|words| eprintln!("{words}")).on_debug(|words, _, _| eprintln!("{words}"));
    #[expect(deprecated, reason = "Rhai marks it as volatile, and has no other way to show constants to closures")]
    engine.on_var(move |name, index, context| {
        budget.count_variable_read()?;
        let constant = constants.get().filter(|_| index == 0).and_then(|constants| constants.get(name));
        Ok(constant.filter(|_| !context.scope().contains(name)).cloned())
    });
    for &(name, variants) in enums {
        let mut module = Module::new();
        for &variant in variants {
            module.set_var(variant, variant);
        }
        module.set_var("ALL", rhai::Array::from_iter(variants.iter().map(|&variant| variant.into())));
        engine.register_static_module(name, module.into());
    }
    values::register(&mut engine);
    web::register(&mut engine);
    words::register(&mut engine);
    drawing::register(&mut engine);
    commands::register(&mut engine);
    engine
}
