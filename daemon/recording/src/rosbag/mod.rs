//! A ROS `.bag`: compressed chunks of messages, and at its end an index of which chunk has which topics.

mod fields;
mod records;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use crate::frames::CUT_SHORT;
pub(crate) use fields::Fields;
use records::{CHUNK, CHUNK_INDEX, CHUNK_INFO, CONNECTION, MESSAGE, Record};

const MAGIC: &[u8; 13] = b"#ROSBAG V2.0\n";

pub(crate) struct Bag {
    file: File,
    index: Index,
    topics: BTreeMap<String, usize>,
    damage: OnceLock<String>,
}

#[derive(Default)]
struct Index {
    /// The topic of each connection.
    connections: BTreeMap<u32, String>,
    /// Where each chunk is, and how many messages of each connection it has.
    chunks: BTreeMap<u64, BTreeMap<u32, u32>>,
}

impl Bag {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        let mut magic = [0; MAGIC.len()];
        ensure!(file.read_exact(&mut magic).is_ok() && &magic == MAGIC, "it is not a ROS bag of version 2.0");
        let header = Record::at(&mut file, MAGIC.len() as u64)
            .map_err(|error| anyhow::anyhow!("it is truncated or damaged ({error})\n  copy it again"))?;
        let damage = OnceLock::new();
        let index = Index::read(&file, &header).unwrap_or_else(|_| {
            damage.get_or_init(|| CUT_SHORT.into());
            Index::rebuild(&file, header.data.end)
        });
        ensure!(!index.chunks.is_empty(), "it is truncated before its first frame\n  copy it again");

        let mut topics = BTreeMap::new();
        for (id, &count) in index.chunks.values().flatten() {
            if let Some(topic) = index.connections.get(id) {
                *topics.entry(topic.clone()).or_insert(0) += count as usize;
            }
        }
        Ok(Self { file, index, topics, damage })
    }

    /// Each topic, with the number of its messages.
    pub fn topics(&self) -> &BTreeMap<String, usize> {
        &self.topics
    }

    /// Says how the file is damaged or cut short, as far as it has been read.
    pub fn damage(&self) -> Option<&str> {
        self.damage.get().map(String::as_str)
    }

    /// Unpacks one chunk at a time, and passes over one that is damaged.
    pub fn messages<T>(&self, topic: &str, decode: fn(Fields) -> Result<T>) -> impl Iterator<Item = Result<T>> {
        let is_wanted = move |id: &u32| self.index.connections.get(id).is_some_and(|its| its == topic);
        let unpack = move |position: u64| {
            let mut decoded = Vec::new();
            let read = visit_chunk(&self.file, position, |record, data| {
                if record.kind == MESSAGE && is_wanted(&record.u32("conn")?) {
                    decoded.push(decode(Fields::of_ros1(data)));
                }
                Ok(())
            });
            if let Err(error) = read {
                self.damage.get_or_init(|| format!("is damaged ({error})"));
            }
            decoded
        };
        let chunks = self.index.chunks.iter().filter(move |(_, counts)| counts.keys().any(is_wanted));
        chunks.flat_map(move |(&position, _)| unpack(position))
    }

    pub fn first<T>(&self, topic: &str, decode: fn(Fields) -> Result<T>) -> Result<T> {
        self.messages(topic, decode).next().with_context(|| match self.damage() {
            Some(damage) => format!("it {damage}, and its topic {topic:?} is lost\n  copy it again"),
            None => format!("it has no topic {topic:?}"),
        })?
    }
}

impl Index {
    /// Reads the index at the end of the file, which only a recording that was properly closed has.
    fn read(mut file: &File, header: &Record) -> Result<Self> {
        let mut index = Self::default();
        let mut offset = header.u64("index_pos")?;
        ensure!(offset >= header.data.end, "it has no index");
        for _ in 0..u64::from(header.u32("conn_count")?) + u64::from(header.u32("chunk_count")?) {
            let record = Record::at(&mut file, offset)?;
            if record.kind == CHUNK_INFO {
                let data = record.read_data(&mut file)?;
                let mut fields = Fields::of_ros1(&data);
                let counts = (0..record.u32("count")?).map(|_| Ok((fields.u32()?, fields.u32()?)));
                index.chunks.insert(record.u64("chunk_pos")?, counts.collect::<Result<_>>()?);
            } else {
                index.add_connection(&record)?;
            }
            offset = record.data.end;
        }
        Ok(index)
    }

    /// Builds the index from the small one that follows each chunk, as far as the file can be read.
    fn rebuild(mut file: &File, mut offset: u64) -> Self {
        let mut index = Self::default();
        let mut chunk = offset;
        let mut is_unpacked = false;
        while let Ok(record) = Record::at(&mut file, offset) {
            match (record.kind, record.u32("conn"), record.u32("count")) {
                (CHUNK, ..) => {
                    chunk = offset;
                    is_unpacked = false;
                }
                (CHUNK_INDEX, Ok(id), Ok(count)) => {
                    index.chunks.entry(chunk).or_default().insert(id, count);
                    // The chunk that first uses a connection describes it. If that one is damaged, it stays unknown.
                    if !index.connections.contains_key(&id) && !std::mem::replace(&mut is_unpacked, true) {
                        let _ = visit_chunk(file, chunk, |record, _| index.add_connection(record));
                    }
                }
                _ => break,
            }
            offset = record.data.end;
        }
        index
    }

    fn add_connection(&mut self, record: &Record) -> Result<()> {
        if record.kind == CONNECTION {
            self.connections.insert(record.u32("conn")?, String::from_utf8_lossy(record.field("topic")?).into());
        }
        Ok(())
    }
}

/// Calls `visit` with each record of a chunk, and that record's data.
fn visit_chunk(mut file: &File, position: u64, mut visit: impl FnMut(&Record, &[u8]) -> Result<()>) -> Result<()> {
    let bytes = Record::at(&mut file, position)?.unpack(&mut file)?;
    let mut offset = 0;
    while offset < bytes.len() as u64 {
        let record = Record::at(&mut Cursor::new(&bytes), offset)?;
        offset = record.data.end;
        visit(&record, bytes.get(record.data.start as usize..offset as usize).context("a record is cut short")?)?;
    }
    Ok(())
}
