//! A camera's section, which a file has once as `[name]`, or several times as `[[name]]`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use tabletide_sensing::MAX_CAMERAS;

pub(crate) struct Sections<T>(pub Vec<T>);

impl<T> Default for Sections<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Sections<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde's untagged enums would lose the lines that errors point at.
        deserializer.deserialize_any(OneOrSeveral(PhantomData)).map(Self)
    }
}

struct OneOrSeveral<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrSeveral<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a section for each camera")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<Vec<T>, A::Error> {
        Ok(vec![T::deserialize(MapAccessDeserializer::new(keys))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sections: A) -> Result<Vec<T>, A::Error> {
        let mut all = Vec::new();
        while let Some(section) = sections.next_element()? {
            if all.len() == MAX_CAMERAS {
                return Err(Error::custom(format!("a table has at most {MAX_CAMERAS} cameras of one kind")));
            }
            all.push(section);
        }
        Ok(all)
    }
}
