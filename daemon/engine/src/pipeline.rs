//! One sensor's path from inputs to messages.
//!
//! A camera's image takes four steps:
//!
//! 1. **Observe.** The camera turns its image into an observation in table space.
//! 2. **Fuse.** The observations of a sensor's cameras become one, once each has delivered an image.
//! 3. **Track.** The sensor's tracker gives shapes their ids and velocities, and turns fingertips into touches.
//! 4. **Messages.** What has changed is packed into messages.
//!
//! TUIO trackers and touch screens have done the first three steps themselves.

use tabletide_input::{Input, Reading};
use tabletide_protocol::{Heights, KindOfShape, Kinds, Message, Shape, Shapes, Touches};
use tabletide_sensing::{
    CameraFault, IdGenerator, Memory, SensingError, Sensor, SensorOutput, TableSettings, TouchReceiver,
};

use crate::cameras::{CameraHealth, Cameras, too_many_touches};

/// A sensor has one source, or several cameras of one kind. They are numbered from 0.
pub struct Pipeline {
    name: String,
    frames: u64,
    ids: IdGenerator,
    processor: Processor,
    /// One for each source.
    healths: Vec<CameraHealth>,
    /// The shapes of the cameras' latest usable images, which are sent again for images that are skipped.
    last_shapes: Vec<Shape>,
    /// The kinds that clients have, which are sent only when they change.
    kinds: Vec<KindOfShape>,
}

enum Processor {
    Cameras(Cameras),
    Touch(Box<TouchReceiver>),
}

impl Processor {
    fn new(table: &TableSettings, sources: &[Sensor], memories: Vec<Option<Memory>>) -> Self {
        match sources {
            [Sensor::Touch(settings)] => {
                Self::Touch(Box::new(TouchReceiver::new(table.table(false).size_mm, settings)))
            }
            cameras => Self::Cameras(Cameras::new(table, cameras, memories)),
        }
    }
}

impl Pipeline {
    /// Each pipeline of a table needs its own `number`, which keeps its ids apart from those of the others.
    pub fn new(number: u8, name: &str, table: &TableSettings, sensor: &Sensor) -> Self {
        Self::of_sources(number, name, table, std::slice::from_ref(sensor))
    }

    pub fn of_sources(number: u8, name: &str, table: &TableSettings, sources: &[Sensor]) -> Self {
        Self {
            name: name.into(),
            frames: 0,
            ids: IdGenerator::of_sensor(number),
            processor: Processor::new(table, sources, vec![None; sources.len()]),
            healths: sources.iter().map(|_| CameraHealth::default()).collect(),
            last_shapes: Vec::new(),
            kinds: Vec::new(),
        }
    }

    /// Starts again with new settings, and a memory or none for each source. Frame numbers and ids count on.
    ///
    /// Call [`Self::interrupt`] first, or the touches that are down never end. A camera uses its memory if that suits the
    /// next image. A touch sensor ignores it: its memory is a list of inputs, which the caller must process.
    pub(crate) fn restart(&mut self, table: &TableSettings, sources: &[Sensor], memories: Vec<Option<Memory>>) {
        self.processor = Processor::new(table, sources, memories);
    }

    /// What has been learned from a source, for another pipeline to start from.
    pub fn memory(&self, source: usize) -> Option<Memory> {
        match &self.processor {
            Processor::Cameras(cameras) => cameras.memory(source),
            Processor::Touch(touch) => Some(touch.memory()).filter(|all| !all.is_empty()).map(Memory::Touches),
        }
    }

    /// The names that this sensor's TUIO trackers give themselves.
    pub fn tracker_names(&self) -> Vec<String> {
        if let Processor::Touch(touch) = &self.processor { touch.tracker_names() } else { Vec::new() }
    }

    /// What is wrong with a camera that sends images in which nothing can be seen.
    pub fn fault(&self, source: usize) -> Option<CameraFault> {
        self.healths[source].fault
    }

    /// Whether a camera is not used, because it has no corners and another camera stands for the table.
    pub fn is_left_out(&self, source: usize) -> bool {
        matches!(&self.processor, Processor::Cameras(cameras) if cameras.is_left_out(source))
    }

    /// Whether a depth camera's heights do not match those of the others.
    pub(crate) fn is_misplaced(&self, source: usize) -> bool {
        matches!(&self.processor, Processor::Cameras(cameras) if cameras.is_misplaced(source))
    }

    /// What the operator should know about a source that works.
    pub fn warning(&self, source: usize) -> Option<String> {
        match &self.processor {
            Processor::Cameras(cameras) => cameras.warning(source),
            Processor::Touch(touch) => touch.is_full().then(too_many_touches),
        }
    }

    /// Processes an input from the first source.
    pub fn process(&mut self, input: &Input) -> Result<Vec<Message>, SensingError> {
        self.process_from(0, input)
    }

    pub fn process_from(&mut self, source: usize, input: &Input) -> Result<Vec<Message>, SensingError> {
        match &mut self.processor {
            Processor::Touch(touch) => {
                let output = touch.process(input.time_us, &input.reading, &mut self.ids)?;
                let messages = self.messages(input.time_us, output);
                self.frames += u64::from(!messages.is_empty() || input.reading != Reading::Tick);
                Ok(messages)
            }
            Processor::Cameras(cameras) => {
                let output = cameras.process(source, input, &mut self.healths[source], &mut self.ids)?;
                let time_us = cameras.time_us;
                Ok(output.map(|output| self.camera_frame(time_us, output)).unwrap_or_default())
            }
        }
    }

    /// Cancels the touches, and clears the shapes.
    pub(crate) fn interrupt(&mut self, time_us: u64) -> Vec<Message> {
        let Processor::Cameras(cameras) = &mut self.processor else {
            return self.process(&Input { time_us, reading: Reading::Lost }).unwrap_or_default();
        };
        let output = cameras.cancel();
        self.camera_frame(time_us, output)
    }

    /// Clients get a list of shapes for each of a camera's frames.
    fn camera_frame(&mut self, time_us: u64, mut output: SensorOutput) -> Vec<Message> {
        match &output.shapes {
            Some(shapes) => self.last_shapes.clone_from(shapes),
            None => {
                output.shapes = Some(self.last_shapes.clone());
                output.kinds.clone_from(&self.kinds);
            }
        }
        let messages = self.messages(time_us, output);
        self.frames += 1;
        messages
    }

    fn messages(&mut self, time_us: u64, output: SensorOutput) -> Vec<Message> {
        let SensorOutput { table, tiles, shapes, kinds, touches } = output;
        let frame = self.frames;
        let more = false;
        let mut messages = Vec::new();
        if let Some(table) = table {
            messages.push(Message::Table(table));
        }
        if !tiles.is_empty() {
            messages.push(Message::Heights(Heights { frame, time_us, more, tiles }));
        }
        if kinds != self.kinds {
            self.kinds.clone_from(&kinds);
            messages.push(Message::Kinds(Kinds { frame, time_us, sensor: self.name.clone(), kinds }));
        }
        if let Some(shapes) = shapes {
            messages.push(Message::Shapes(Shapes { frame, time_us, more, sensor: self.name.clone(), shapes }));
        }
        if !touches.is_empty() {
            let sensor = self.name.clone();
            messages.push(Message::Touches(Touches { frame, time_us, more, sensor, events: touches }));
        }
        messages
    }
}
