//! A `.bag`: compressed chunks of messages, and at its end an index of which chunk has which topics.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rosbag::{ChunkRecord, IndexRecord, MessageRecord, RosBag};
use tabletide_input::Lens;

use super::fields::Fields;
use super::{Archive, Frame};

/// The first record is padded to this length.
const HEADER_BYTES: u64 = 4096;

pub(super) struct Bag {
    file: RosBag,
    topics: BTreeMap<String, usize>,
    connections: BTreeMap<u32, String>,
    /// Where each chunk is, and the connections in it.
    chunks: BTreeMap<u64, Vec<u32>>,
}

impl Bag {
    pub fn open(path: &Path) -> Result<Self> {
        check_index(path)?;
        let (file, mut connections, mut counts) = (RosBag::new(path)?, BTreeMap::new(), BTreeMap::new());
        let mut chunks = BTreeMap::new();
        for record in file.index_records() {
            match record.map_err(damaged)? {
                IndexRecord::Connection(each) => _ = connections.insert(each.id, each.storage_topic.to_owned()),
                IndexRecord::ChunkInfo(chunk) => {
                    chunk.entries().for_each(|each| *counts.entry(each.conn_id).or_insert(0) += each.count as usize);
                    chunks.insert(chunk.chunk_pos, chunk.entries().map(|each| each.conn_id).collect());
                }
                IndexRecord::IndexData(_) => {}
            }
        }
        ensure!(chunks.len() == file.get_chunk_count() as usize, TRUNCATED);
        let mut topics = BTreeMap::new();
        for (id, topic) in &connections {
            *topics.entry(topic.clone()).or_insert(0) += counts.get(id).unwrap_or(&0);
        }
        Ok(Self { file, topics, connections, chunks })
    }

    /// Unpacks one chunk at a time.
    fn messages<T>(&self, topic: &str, decode: fn(Fields) -> Result<T>) -> impl Iterator<Item = Result<T>> {
        let is_wanted = move |id: &u32| self.connections.get(id).is_some_and(|its| its == topic);
        let unpack = move |position: u64| {
            let (mut records, mut decoded) = (self.file.chunk_records(), Vec::new());
            records.seek(position).map_err(damaged)?;
            let Some(ChunkRecord::Chunk(chunk)) = records.next().transpose().map_err(damaged)? else {
                bail!("it is damaged: its index points at no chunk");
            };
            for record in chunk.messages() {
                match record.map_err(damaged)? {
                    MessageRecord::MessageData(each) if is_wanted(&each.conn_id) => {
                        decoded.push(decode(Fields::of_ros1(each.data)))
                    }
                    _ => {}
                }
            }
            Ok(decoded)
        };
        let chunks = self.chunks.iter().filter(move |(_, connections)| connections.iter().any(is_wanted));
        chunks.flat_map(move |(&position, _)| unpack(position).unwrap_or_else(|error| vec![Err(error)]))
    }

    fn first<T>(&self, topic: &str, decode: fn(Fields) -> Result<T>) -> Result<T> {
        self.messages(topic, decode).next().with_context(|| format!("it has no topic {topic:?}"))?
    }
}

impl Archive for Bag {
    fn topics(&self) -> &BTreeMap<String, usize> {
        &self.topics
    }

    fn fps(&self, stream: &str) -> Result<u32> {
        self.first(&format!("{stream}/info"), |mut info| info.u32())
    }

    fn lens(&self, stream: &str) -> Result<(Lens, String)> {
        self.first(&format!("{stream}/info/camera_info"), |mut info| {
            let (_time, _height, _width, model, count) =
                (info.header()?, info.u32()?, info.u32()?, info.text()?, info.u32()?);
            let (distortion, matrix) = (info.f64s(count)?.first_chunk().copied().unwrap_or_default(), info.f64s(9)?);
            Ok((Lens { fx: matrix[0], fy: matrix[4], cx: matrix[2], cy: matrix[5], distortion }, model))
        })
    }

    fn option(&self, topic: &str) -> Result<f32> {
        self.first(topic, |mut value| value.f32())
    }

    fn frames<'a>(&'a self, _: &'a str, topic: &'a str) -> Box<dyn Iterator<Item = Result<Frame>> + 'a> {
        Box::new(self.messages(topic, |mut fields| {
            Ok(Frame { stamp_s: Some(fields.header()?), image: fields.image()?, unit_m: fields.f32().unwrap_or(0.0) })
        }))
    }
}

const TRUNCATED: &str =
    "it is truncated, or its recording was never closed\n  copy it again, or mend it with `rosbag reindex`";

/// rosbag panics unless the index lies between the header and the end of the file.
fn check_index(path: &Path) -> Result<()> {
    const FIELD: &[u8] = b"index_pos=";
    let (file, mut header) = (File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES).read_to_end(&mut header)?;
    let rest = header.strip_prefix(b"#ROSBAG V2.0\n").context("it is not a ROS bag of version 2.0")?;
    let mut record = Fields::of_ros1(rest);
    let (fields, padding) = (record.bytes().context(TRUNCATED)?, record.u32().context(TRUNCATED)?);
    let position = memchr::memmem::find(fields, FIELD).and_then(|at| fields[at + FIELD.len()..].first_chunk());
    let first_chunk = (header.len() - rest.len() + fields.len() + 8) as u64 + u64::from(padding);
    let whole = first_chunk..=file.metadata()?.len();
    ensure!(position.is_some_and(|&bytes| whole.contains(&u64::from_le_bytes(bytes))), TRUNCATED);
    Ok(())
}

fn damaged(error: rosbag::Error) -> anyhow::Error {
    anyhow!("it is truncated or damaged ({error})\n  copy it again")
}
