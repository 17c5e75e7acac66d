//! One sensor's path from inputs to messages.
//!
//! A camera's image takes four steps:
//!
//! 1. **Observe.** The camera turns its image into an observation in table space.
//! 2. **Fuse.** The observations of a sensor's cameras become one; see fusion.rs.
//! 3. **Track.** The sensor's tracker gives shapes their ids and velocities, and turns fingertips into touches.
//! 4. **Messages.** What has changed is packed into messages.
//!
//! TUIO trackers and touch screens have done the first three steps themselves.

use tabletide_input::{DepthImage, InfraredImage, Input, Reading};
use tabletide_protocol::{Heights, KindOfShape, Kinds, Message, Shape, Shapes, Touches};
use tabletide_sensing::{
    CameraFault, DepthCamera, DepthTracker, IdGenerator, ImageCheck, ImageStatus, InfraredCamera, InfraredTracker,
    Lighting, MAX_TOUCHES, Memory, SensingError, Sensor, SensorOutput, TableSettings, TouchReceiver,
};

use crate::fusion::fuse;

pub struct Pipeline {
    name: String,
    frames: u64,
    ids: IdGenerator,
    processor: Processor,
    image_check: ImageCheck,
    fault: Option<CameraFault>,
    /// The shapes of a camera's latest usable image, which are sent again for an image that is skipped.
    last_shapes: Vec<Shape>,
    /// The kinds that clients have, which are sent only when they change.
    kinds: Vec<KindOfShape>,
}

impl Pipeline {
    /// Each pipeline of a table needs its own `number`, which keeps its ids apart from those of the others.
    pub fn new(number: u8, name: &str, table: &TableSettings, sensor: &Sensor) -> Self {
        Self {
            name: name.into(),
            frames: 0,
            ids: IdGenerator::of_sensor(number),
            processor: Processor::new(table, sensor, None),
            image_check: ImageCheck::default(),
            fault: None,
            last_shapes: Vec::new(),
            kinds: Vec::new(),
        }
    }

    /// Starts again with new settings. Frame numbers and ids count on.
    ///
    /// Process a [`Reading::Lost`] first, or the touches that are down never end. A camera uses `memory` if it suits
    /// the next image. A touch sensor ignores it: its memory is a list of inputs, which the caller must process.
    pub fn restart(&mut self, table: &TableSettings, sensor: &Sensor, memory: Option<Memory>) {
        self.processor = Processor::new(table, sensor, memory);
    }

    /// What the sensor has learned, for another pipeline to start from.
    pub fn memory(&self) -> Option<Memory> {
        match &self.processor {
            Processor::Depth(depth) => depth.camera.memory().map(Memory::Sand),
            Processor::Infrared(infrared) => infrared.camera.memory().map(Memory::Background),
            Processor::Touch(touch) => Some(touch.memory()).filter(|all| !all.is_empty()).map(Memory::Touches),
        }
    }

    /// The names that this sensor's TUIO trackers give themselves.
    pub fn tracker_names(&self) -> Vec<String> {
        if let Processor::Touch(touch) = &self.processor { touch.tracker_names() } else { Vec::new() }
    }

    /// What is wrong with a camera that sends images in which nothing can be seen.
    pub fn fault(&self) -> Option<CameraFault> {
        self.fault
    }

    /// What the operator should know about a sensor that works.
    pub fn warning(&self) -> Option<String> {
        let is_full = match &self.processor {
            Processor::Depth(_) => false,
            Processor::Infrared(infrared) => infrared.tracker.is_full(),
            Processor::Touch(touch) => touch.is_full(),
        };
        is_full.then(|| format!("{MAX_TOUCHES} touches are down, which is the limit, so any others are left out"))
    }

    pub fn process(&mut self, input: &Input) -> Result<Vec<Message>, SensingError> {
        let output = match &mut self.processor {
            Processor::Touch(touch) => touch.process(input.time_us, &input.reading, &mut self.ids)?,
            Processor::Depth(_) | Processor::Infrared(_) => self.process_camera(input)?,
        };
        let messages = self.messages(input.time_us, output);
        if !messages.is_empty() || input.reading != Reading::Tick {
            self.frames += 1;
        }
        Ok(messages)
    }

    /// The output always has shapes, because clients get a list of them for each of a camera's frames.
    fn process_camera(&mut self, Input { time_us, reading }: &Input) -> Result<SensorOutput, SensingError> {
        let status = if reading.is_image() { self.image_check.check(*time_us, reading) } else { ImageStatus::Usable };
        self.fault = if let ImageStatus::Fault(fault) = status { Some(fault) } else { None };
        let reading = if self.fault.is_some() { &Reading::Lost } else { reading };
        // Clients need a height map from the first frame on, and even an image without readings gives its grid.
        let needs_grid = matches!(&self.processor, Processor::Depth(depth) if !depth.camera.has_seen_sand());

        let mut output = if status == ImageStatus::Skip && !needs_grid {
            SensorOutput::default()
        } else {
            let ids = &mut self.ids;
            match (&mut self.processor, reading) {
                (Processor::Depth(depth), Reading::Depth(image)) => depth.process(*time_us, image, ids)?,
                (Processor::Infrared(infrared), Reading::Infrared(image)) => infrared.process(*time_us, image, ids)?,
                (Processor::Depth(depth), Reading::Lost) => depth.tracker.cancel(),
                (Processor::Infrared(infrared), Reading::Lost) => infrared.tracker.cancel(),
                _ => return Err(SensingError::WrongKind),
            }
        };
        match &output.shapes {
            Some(shapes) => self.last_shapes.clone_from(shapes),
            None => {
                output.shapes = Some(self.last_shapes.clone());
                output.kinds.clone_from(&self.kinds);
            }
        }
        Ok(output)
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

/// The part of a pipeline that depends on the kind of sensor.
enum Processor {
    Depth(Box<DepthProcessor>),
    Infrared(Box<InfraredProcessor>),
    Touch(Box<TouchReceiver>),
}

impl Processor {
    fn new(table: &TableSettings, sensor: &Sensor, memory: Option<Memory>) -> Self {
        match sensor {
            Sensor::Depth(settings) => {
                let sand = if let Some(Memory::Sand(sand)) = memory { Some(sand) } else { None };
                let camera = DepthCamera::new(*table, settings.clone(), sand);
                Self::Depth(Box::new(DepthProcessor { camera, tracker: DepthTracker::default() }))
            }
            Sensor::Infrared(settings) => {
                let background = if let Some(Memory::Background(image)) = memory { Some(image) } else { None };
                let camera = InfraredCamera::new(*table, settings.clone(), background);
                Self::Infrared(Box::new(InfraredProcessor { camera, tracker: InfraredTracker::default() }))
            }
            Sensor::Touch(settings) => Self::Touch(Box::new(TouchReceiver::new(table.table(false).size_mm, settings))),
        }
    }
}

struct DepthProcessor {
    camera: DepthCamera,
    tracker: DepthTracker,
}

impl DepthProcessor {
    fn process(
        &mut self,
        time_us: u64,
        image: &DepthImage,
        ids: &mut IdGenerator,
    ) -> Result<SensorOutput, SensingError> {
        let observations = [self.camera.observe(time_us, image)?];
        let observation = fuse(observations);
        Ok(self.tracker.track(time_us, observation, ids))
    }
}

struct InfraredProcessor {
    camera: InfraredCamera,
    tracker: InfraredTracker,
}

impl InfraredProcessor {
    fn process(
        &mut self,
        time_us: u64,
        image: &InfraredImage,
        ids: &mut IdGenerator,
    ) -> Result<SensorOutput, SensingError> {
        let observations = [self.camera.observe(time_us, image)?];
        let mut observation = fuse(observations);
        match observation.lighting {
            Lighting::Usable => {}
            Lighting::Dropout => return Ok(SensorOutput { table: observation.table, ..SensorOutput::default() }),
            Lighting::Blackout => return Ok(self.tracker.cancel()),
        }

        // The camera needs the tracked shapes to find its fingertips. With several cameras, each would refine the shapes
        // that it sees, and their fingertips would be fused a second time, before the touches are tracked.
        self.tracker.track_shapes(time_us, &mut observation, ids);
        self.camera.refine(image, &mut observation);
        Ok(self.tracker.track_touches(time_us, observation, ids))
    }
}
