//! The method traits, as requests to a host.

use crate::host::{Host, Reply};
use crate::{STARTUP_LIMIT, Script};
use rpca_core::{
    Context, Decompose, Decomposition, Ending, Error, Estimate, Frame, FrameShape, Hints, Mask, Params,
};
use rpca_core::{Problem, Result, Segment, Segmenter, Sink, Stream, Track, Tracker};
use rpca_linalg::{Matrix, orthonormalize};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard};

/// One script's host, which stays up between trials.
pub(crate) struct Connection {
    pub script: Script,
    pub threads: usize,
    pub host: Host,
}

/// A plug-in with its parameters set.
#[derive(Clone)]
pub(crate) struct Plugin {
    pub connection: Arc<Mutex<Connection>>,
    pub params: Params,
    pub warm_up: usize,
    pub needs_rank: bool,
}

impl Plugin {
    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().expect("no call panics")
    }

    /// The first request of a trial, for a host that is started again if the last trial ended it.
    fn begin(&self, op: &str, shape: (usize, usize), hints: Hints, context: &mut Context) -> Result<Value> {
        if self.needs_rank && !self.params.contains_key("rank") {
            hints.required_rank()?;
        }
        let Connection { script, threads, host } = &mut *self.connection();
        if !host.is_running() {
            *host = Host::start(script, *threads)?;
            host.ask(json!({ "op": "describe" }), STARTUP_LIMIT)?;
        }
        host.begin_trial();
        let seed = context.random.bits() as u32;
        Ok(
            json!({ "op": op, "rows": shape.0, "cols": shape.1, "hints": hints, "params": self.params, "seed": seed }),
        )
    }

    /// Sends columns, and gets L and S of the same shape back.
    fn split(&self, request: Value, data: &[f64], rows: usize) -> Result<(Matrix, Matrix, Reply)> {
        let (host, cols) = (&mut self.connection().host, data.len() / rows);
        let reply = host.call(request, bytemuck::cast_slice(data))?;
        Ok((host.take_matrix("low_rank", rows, cols)?, host.take_matrix("sparse", rows, cols)?, reply))
    }

    fn track(&self, request: Value, data: &[f64], rows: usize, sink: Sink) -> Result<()> {
        let (low_rank, sparse, reply) = self.split(request, data, rows)?;
        let rank = reply.rank.filter(|&rank| rank <= rows);
        let rank =
            rank.ok_or_else(|| Error::Failed(format!("it gave no basis of at most {rows} columns")))?;
        let mut basis = self.connection().host.take_matrix("basis", rows, rank)?;
        orthonormalize(&mut basis)?;
        low_rank
            .columns()
            .zip(sparse.columns())
            .for_each(|(low_rank, sparse)| sink(Estimate { low_rank, sparse, basis: &basis }));
        Ok(())
    }
}

impl Decompose for Plugin {
    fn decompose(&self, problem: &Problem, context: &mut Context) -> Result<Decomposition> {
        let request = self.begin("decompose", problem.shape(), problem.hints, context)?;
        let (low_rank, sparse, reply) =
            self.split(request, problem.matrix().as_slice(), problem.shape().0)?;
        context.iterations = reply.iterations.unwrap_or(0);
        let ending = if reply.converged == Some(false) { Ending::IterationLimit } else { Ending::Converged };
        Ok(Decomposition::new(low_rank, sparse, ending))
    }
}

impl Track for Plugin {
    fn warm_up(&self, stream: &Stream) -> usize {
        if self.warm_up > 0 { stream.training_or(self.warm_up) } else { 0 }
    }

    fn start(
        &self,
        stream: &Stream,
        training: &Matrix,
        sink: Sink,
        context: &mut Context,
    ) -> Result<Box<dyn Tracker>> {
        let request = self.begin("start", training.shape(), stream.hints, context)?;
        self.track(request, training.as_slice(), stream.dimension, sink)?;
        Ok(Box::new(self.clone()))
    }
}

impl Tracker for Plugin {
    fn push(&mut self, sample: &[f64], sink: Sink, _: &mut Context) -> Result<()> {
        self.track(json!({ "op": "update", "rows": sample.len(), "cols": 1 }), sample, sample.len(), sink)
    }
}

impl Segment for Plugin {
    fn start(
        &self,
        shape: FrameShape,
        _: Option<usize>,
        context: &mut Context,
    ) -> Result<Box<dyn Segmenter + '_>> {
        let request = self.begin("start", (shape.height, shape.width), Hints::default(), context)?;
        self.connection().host.call(request, &[])?;
        Ok(Box::new(self.clone()))
    }
}

impl Segmenter for Plugin {
    fn push(&mut self, frame: &Frame, sink: &mut dyn FnMut(&Mask), _: &mut Context) -> Result<()> {
        const STANDARD: &str = "frames and masks are in standard layout";
        let (rows, cols, channels) = frame.dim();
        let (mut mask, host) = (Mask::zeros((rows, cols)), &mut self.connection().host);
        host.call(
            json!({ "op": "segment", "rows": rows, "cols": cols, "channels": channels }),
            frame.as_slice().expect(STANDARD),
        )?;
        host.take("mask", mask.as_slice_mut().expect(STANDARD))?;
        mask.mapv_inplace(|value| if value > 0 { 255 } else { 0 });
        sink(&mask);
        Ok(())
    }
}
