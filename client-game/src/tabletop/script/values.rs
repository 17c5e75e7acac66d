//! The numbers, points, colours and variants of a script.

use glam::{Vec2, vec2};
use rhai::{Dynamic, Engine, EvalAltResult, FLOAT, INT, ImmutableString, Map};
use tabletide_kit::Colour;

pub(super) type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

const MAX_NUMBER: FLOAT = 1e6;

fn unexpected(wanted: &str, value: &Dynamic) -> Box<EvalAltResult> {
    let shown = if value.is_unit() { "()".into() } else { value.to_string() };
    format!("expected {wanted}, not {:.40}", shown.rsplit("::").next().unwrap_or_default()).into()
}

/// Accepts a number with or without a decimal point.
pub(super) fn number(value: Dynamic) -> ScriptResult<f32> {
    let number = value.as_float().or(value.as_int().map(|whole| whole as FLOAT)).ok();
    number
        .filter(|it| it.abs() <= MAX_NUMBER)
        .map(|it| it as f32)
        .ok_or_else(|| unexpected("a number up to a million", &value))
}

pub(super) fn seat(index: INT) -> ScriptResult<usize> {
    index.try_into().map_err(|_| format!("there is no seat {index}").into())
}

pub(super) fn parse_colour(rgb: INT) -> ScriptResult<Colour> {
    let rgb = u32::try_from(rgb).ok().filter(|&rgb| rgb <= 0xff_ffff);
    rgb.map(Colour::hex).ok_or("expected a colour from 0x000000 to 0xffffff".into())
}

/// Flattens one value, or lists of them within lists. `()` is skipped, so that an `if` needs no `else`.
pub(super) fn gather<T: Clone + 'static>(value: Dynamic, wanted: &str) -> ScriptResult<Vec<T>> {
    let mut gathered = Vec::new();
    let mut waiting = vec![value];
    while let Some(value) = waiting.pop().map(Dynamic::flatten) {
        if value.is_array() {
            waiting.extend(value.cast::<rhai::Array>().into_iter().rev());
        } else if !value.is_unit() {
            gathered.push(value.try_cast_result().map_err(|value| unexpected(wanted, &value))?);
        }
    }
    Ok(gathered)
}

fn point(point: Vec2) -> ScriptResult<Vec2> {
    Ok(vec2(number(FLOAT::from(point.x).into())?, number(FLOAT::from(point.y).into())?))
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Vec2>("Point");
    engine.register_fn("xy", |x: Dynamic, y: Dynamic| -> ScriptResult<_> { Ok(vec2(number(x)?, number(y)?)) });
    engine.register_fn("polar", |length: Dynamic, degrees: Dynamic| -> ScriptResult<_> {
        Ok(number(length)? * Vec2::from_angle(number(degrees)?.to_radians()))
    });
    engine.register_fn("turn", |point: Vec2, degrees: Dynamic| -> ScriptResult<_> {
        Ok(Vec2::from_angle(number(degrees)?.to_radians()).rotate(point))
    });
    engine.register_get("x", |point: &mut Vec2| FLOAT::from(point.x));
    engine.register_get("y", |point: &mut Vec2| FLOAT::from(point.y));
    engine.register_get("length", |point: &mut Vec2| FLOAT::from(point.length()));
    engine.register_get("angle", |point: &mut Vec2| FLOAT::from(point.to_angle().to_degrees()));
    engine.register_fn("to_string", |point: &mut Vec2| format!("xy({}, {})", point.x, point.y));
    engine.register_fn("+", |a: Vec2, b: Vec2| point(a + b)).register_fn("-", |a: Vec2, b: Vec2| point(a - b));
    engine.register_fn("*", |a: Vec2, b: Vec2| point(a * b));
    engine.register_fn("*", |a: Vec2, factor: Dynamic| point(a * number(factor)?));
    engine.register_fn("mix", |a: Vec2, b: Vec2, share: Dynamic| point(a.lerp(b, number(share)?)));
    engine.register_fn("mix", |a: INT, b: INT, share: Dynamic| -> ScriptResult<INT> {
        let [red, green, blue, _] = parse_colour(a)?.mix(parse_colour(b)?, number(share)?).bytes();
        Ok(u32::from_be_bytes([0, red, green, blue]).into())
    });

    // As in JSON, a variant is its name, or a map from its name to its data.
    engine.register_fn("of", |name: ImmutableString, data: Dynamic| Map::from([(name.into(), data)]));
    engine.register_fn("kind", |variant: Dynamic| match variant.clone().try_cast::<Map>() {
        Some(map) => map.into_keys().next().map_or(Dynamic::UNIT, |name| name.as_str().into()),
        None => variant,
    });
    engine.register_fn("data", |variant: Map| variant.into_values().next().unwrap_or_default());
}
