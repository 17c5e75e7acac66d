//! A `.db3`: an SQLite table of messages. Version 2.58 packs each one with zstd, and 2.59 keeps frames as PNGs.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use tabletide_input::Lens;
use tabletide_input::png::PngReader;

use super::archive::{Archive, ArchiveFrame};
use crate::rosbag::Fields;

const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
const PNG_MAGIC: &[u8] = b"\x89PNG";
/// Twice the largest image.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;

const TOPICS: &str = "SELECT name, count FROM topics JOIN (SELECT topic_id, count(*) AS count FROM messages GROUP BY 1) ON id = topic_id";
const NEXT_MESSAGE: &str = "SELECT id, timestamp, data FROM messages
    WHERE id > ?2 AND topic_id = (SELECT id FROM topics WHERE name = ?1) ORDER BY id LIMIT 1";
const MESSAGE_AT: &str =
    "SELECT data FROM messages WHERE timestamp = ?2 AND topic_id = (SELECT id FROM topics WHERE name = ?1)";

pub(super) struct Database {
    connection: Connection,
    topics: BTreeMap<String, usize>,
}

struct Row {
    id: i64,
    time_ns: i64,
    data: Vec<u8>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        // The path is made absolute, because SQLite gives names such as `file:` a special meaning.
        let connection = Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .map_err(damaged)?;
        let entry = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize));
        let topics = connection.prepare(TOPICS).and_then(|mut query| query.query_map([], entry)?.collect());
        Ok(Self { topics: topics.map_err(damaged)?, connection })
    }

    fn next(&self, topic: &str, after: i64) -> Result<Option<Row>> {
        let row = |row: &rusqlite::Row| Ok(Row { id: row.get(0)?, time_ns: row.get(1)?, data: row.get(2)? });
        self.connection.query_row(NEXT_MESSAGE, (topic, after), row).optional().map_err(damaged)
    }

    fn text(&self, topic: &str) -> Result<Text> {
        Text::of(self.next(topic, i64::MIN)?.with_context(|| format!("it has no topic {topic:?}"))?.data)
    }

    fn frame(&self, stream: &str, topic: &str, row: Row) -> Result<ArchiveFrame> {
        let data = unpack(row.data)?;
        let mut fields = Fields::of_ros2(&data)?;
        fields.header()?;
        let image = if topic.contains("/compressed") {
            let _format = fields.text()?;
            let bytes = fields.bytes()?;
            // In a depth message, another header comes before the PNG.
            let start = memchr::memmem::find(bytes, PNG_MAGIC).context("it is compressed, but not as a PNG")?;
            PngReader::new(Cursor::new(&bytes[start..]))?.infrared()?
        } else {
            fields.image()?
        };
        let about =
            self.connection.query_row(MESSAGE_AT, (format!("{stream}/image/metadata"), row.time_ns), |row| row.get(0));
        let about = about.optional().map_err(damaged)?.map(Text::of).transpose()?.unwrap_or_default();
        let stamp_s = about.get("timestamp").ok().map(|ms: f64| ms / 1e3);
        Ok(ArchiveFrame { image, stamp_s, unit_m: about.get("depth_units").unwrap_or(0.0) })
    }
}

impl Archive for Database {
    fn topics(&self) -> &BTreeMap<String, usize> {
        &self.topics
    }

    fn fps(&self, stream: &str) -> Result<u32> {
        self.text(&format!("{stream}/info"))?.get("fps")
    }

    fn lens(&self, stream: &str) -> Result<(Lens, String)> {
        let info = self.text(&format!("{stream}/camera_info"))?;
        let numbers: Vec<f32> = info.get::<String>("coeffs")?.split(',').map(str::parse).collect::<Result<_, _>>()?;
        let distortion = numbers.first_chunk().copied().unwrap_or_default();
        let lens =
            Lens { fx: info.get("fx")?, fy: info.get("fy")?, cx: info.get("ppx")?, cy: info.get("ppy")?, distortion };
        Ok((lens, info.get("model")?))
    }

    fn option(&self, topic: &str) -> Result<f32> {
        self.text(topic)?.0.parse().with_context(|| format!("its topic {topic:?} is not a number"))
    }

    fn frames<'a>(&'a self, stream: &'a str, topic: &'a str) -> Box<dyn Iterator<Item = Result<ArchiveFrame>> + 'a> {
        let mut after = Some(i64::MIN);
        Box::new(std::iter::from_fn(move || {
            let row = self.next(topic, after.take()?).transpose()?;
            after = row.as_ref().ok().map(|row| row.id);
            Some(row.and_then(|row| self.frame(stream, topic, row)))
        }))
    }
}

/// A message that is not a frame is a string, usually of the form `key=value;key=value`.
#[derive(Default)]
struct Text(String);

impl Text {
    fn of(data: Vec<u8>) -> Result<Self> {
        Fields::of_ros2(&unpack(data)?)?.text().map(Self)
    }

    fn get<T: FromStr>(&self, key: &str) -> Result<T> {
        let value = self.0.split(';').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
        value.and_then(|value| value.parse().ok()).with_context(|| format!("it does not give its camera's `{key}`"))
    }
}

fn unpack(data: Vec<u8>) -> Result<Vec<u8>> {
    if !data.starts_with(ZSTD_MAGIC) {
        return Ok(data);
    }
    let decoder = ruzstd::decoding::StreamingDecoder::new(&data[..]).map_err(damaged)?;
    let mut unpacked = Vec::new();
    decoder.take(MAX_MESSAGE_BYTES).read_to_end(&mut unpacked).map_err(damaged)?;
    Ok(unpacked)
}

fn damaged(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("it is not a whole RealSense recording ({error})\n  copy it again")
}
