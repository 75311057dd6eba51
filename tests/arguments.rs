//! How each kind of argument and receiver reaches the attempts. `tests/editions` runs this too.

#![deny(warnings)]

mod support;

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Arc, mpsc};

use retry_core::retry;
use support::{Failed, Job, send, sleep_ms};

#[derive(Clone, Debug)]
struct Client {
    job: Arc<Job>,
    counter: u32,
}

fn client() -> Client {
    Client { job: Arc::new(Job::failing(2)), counter: 0 }
}

impl Client {
    #[retry]
    async fn by_ref(&self) -> Result<&Job, Failed> {
        self.job.call()?;
        Ok(&self.job)
    }

    #[retry(keep(self))]
    async fn by_mut(&mut self) -> Result<u32, Failed> {
        self.count();
        self.job.call()
    }

    #[retry]
    async fn by_value(self) -> Result<u32, Failed> {
        self.job.call()
    }

    #[retry]
    async fn by_arc(self: Arc<Self>) -> Result<u32, Failed> {
        self.job.call()
    }

    #[retry(keep(self))]
    async fn by_pin(mut self: Pin<&mut Self>) -> Result<u32, Failed> {
        self.count();
        self.job.call()
    }

    #[retry(keep(self))]
    async fn kept(mut self) -> Result<u32, Failed> {
        self.count();
        self.job.call().map(|_| self.counter)
    }

    #[retry(clone(self))]
    async fn cloned(mut self) -> Result<Self, Failed> {
        use std::fmt::{self};
        struct Nested;
        impl fmt::Display for Nested {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", size_of_val(self))
            }
        }
        self.count();
        assert_eq!(self.counter.to_string(), format!("{}", self::client().counter + 1));
        assert_eq!(Nested.to_string(), "0");
        self.job.call()?;
        Ok(self)
    }

    fn count(&mut self) {
        self.counter += 1;
    }
}

#[tokio::test(start_paused = true)]
async fn receivers() {
    assert_eq!(send(client().by_ref()).await.unwrap().calls(), 3);
    assert_eq!(send(client().by_value()).await, Ok(3));
    assert_eq!(send(Arc::new(client()).by_arc()).await, Ok(3));
    assert_eq!(send(Pin::new(&mut client()).by_pin()).await, Ok(3));
    assert_eq!(send(client().kept()).await, Ok(3));
    let cloned = send(client().cloned()).await.unwrap();
    assert_eq!((cloned.counter, cloned.job.calls()), (1, 3));
}

#[tokio::test(start_paused = true)]
async fn changes_through_mut_self_stay() {
    let mut client = client();
    assert_eq!(send(client.by_mut()).await, Ok(3));
    assert_eq!(client.counter, 3);
}

#[tokio::test(start_paused = true)]
async fn a_mut_ref_is_lent_to_each_attempt_even_where_a_use_would_move_it() {
    #[retry(keep(numbers))]
    async fn bump(job: &Job, numbers: &mut [u32]) -> Result<u32, Failed> {
        for number in numbers {
            *number += 1;
        }
        job.call()
    }
    let mut numbers = [0, 10];
    assert_eq!(send(bump(&Job::failing(2), &mut numbers)).await, Ok(3));
    assert_eq!(numbers, [3, 13]);
}

#[tokio::test(start_paused = true)]
async fn owned_arguments_are_lent_and_not_cloned() {
    #[retry]
    async fn label(job: Job, name: String, times: usize) -> Result<String, Failed> {
        Ok(format!("{} {}", name.repeat(times), job.call()?))
    }
    assert_eq!(send(label(Job::failing(2), "a".into(), 2)).await.unwrap(), "aa 3");
}

#[tokio::test(start_paused = true)]
async fn clone_gives_each_attempt_the_whole_batch_and_keep_carries_on() {
    #[retry(clone(batch, tag), keep(offset))]
    async fn upload(
        job: &Job,
        mut batch: Vec<u8>,
        tag: String,
        mut offset: usize,
    ) -> Result<(Vec<u8>, usize), Failed> {
        let mut sent = tag.into_bytes();
        sent.append(&mut batch);
        offset += 1;
        job.call().map(|_| (sent, offset))
    }
    let sent = send(upload(&Job::failing(2), vec![1, 2], "a".into(), 0)).await;
    assert_eq!(sent, Ok((vec![b'a', 1, 2], 3)));
}

#[tokio::test(start_paused = true)]
async fn a_mut_binding_of_a_reference_rewinds_or_stays_as_named() {
    #[retry(clone(rewound), keep(advanced))]
    async fn read(job: &Job, mut rewound: &[u8], mut advanced: &[u8]) -> Result<(u8, u8), Failed> {
        rewound = &rewound[1..];
        advanced = &advanced[1..];
        job.call().map(|_| (rewound[0], advanced[0]))
    }
    assert_eq!(read(&Job::failing(2), &[0, 1, 2, 3], &[0, 1, 2, 3]).await, Ok((1, 3)));
}

#[tokio::test(start_paused = true)]
async fn destructured_ignored_and_cfg_parameters() {
    struct Point {
        x: u32,
        y: u32,
    }
    struct Marker;

    #[retry(keep(log, x, y, sum, extra))]
    async fn patterns(
        (job, log): (&Job, &mut Vec<u32>),
        Point { x, y }: &mut Point,
        [mut sum, _]: [u32; 2],
        (_, Marker): (String, Marker),
        _: String,
        #[cfg(any())] extra: &mut Missing,
        #[cfg(test)] extra: Cell<u32>,
    ) -> Result<u32, Failed> {
        *x += *y;
        sum += extra.get();
        log.push(*x);
        job.call().map(|_| sum)
    }
    let (job, mut log, mut point) = (Job::failing(2), Vec::new(), Point { x: 0, y: 2 });
    let marked = (String::new(), Marker);
    let sum = patterns((&job, &mut log), &mut point, [1, 0], marked, String::new(), Cell::new(10));
    assert_eq!(send(sum).await, Ok(31));
    assert_eq!(log, [2, 4, 6]);
}

#[tokio::test(start_paused = true)]
async fn arguments_are_dropped_at_the_end_and_in_the_usual_order() {
    struct Noisy(&'static str, mpsc::Sender<&'static str>);
    impl Drop for Noisy {
        fn drop(&mut self) {
            self.1.send(self.0).unwrap();
        }
    }
    #[retry]
    async fn hold(job: &Job, used: Noisy, _: Noisy, _unused: Noisy) -> Result<u32, Failed> {
        used.1.send("attempt").unwrap();
        job.call()
    }
    let (log, lines) = mpsc::channel();
    let noisy = |name| Noisy(name, log.clone());
    hold(&Job::failing(1), noisy("a"), noisy("b"), noisy("c")).await.unwrap();
    assert_eq!(lines.try_iter().collect::<Vec<_>>(), ["attempt", "attempt", "c", "b", "a"]);
}

struct Tally(Cell<u32>);

impl Tally {
    #[retry(keep(self))]
    async fn by_mut(&mut self, job: &Job) -> Result<u32, Failed> {
        sleep_ms(1).await;
        self.0.set(self.0.get() + 1);
        job.call().map(|_| self.0.get())
    }

    #[retry(keep(self))]
    async fn by_value(self, job: &Job) -> Result<u32, Failed> {
        sleep_ms(1).await;
        self.0.set(self.0.get() + 1);
        job.call().map(|_| self.0.get())
    }
}

#[tokio::test(start_paused = true)]
async fn kept_arguments_that_are_send_but_not_sync_keep_the_future_send() {
    #[retry(clone(copied), on_retry = async |_, _| { sleep_ms(1).await; hooked.set(hooked.get() + 1) }, keep(inbox, boxed, lent, hooked, generic))]
    async fn unsync<T: Into<u32> + Clone>(
        job: &Job,
        inbox: mpsc::Receiver<u32>,
        boxed: Vec<Cell<u32>>,
        lent: &mut Cell<u32>,
        copied: Cell<u32>,
        hooked: Cell<u32>,
        generic: T,
    ) -> Result<String, Failed> {
        sleep_ms(1).await;
        let sum = inbox.recv().unwrap()
            + boxed[0].get()
            + lent.get()
            + copied.get()
            + generic.clone().into();
        job.call().map(|_| format!("{sum} {hooked:?}"))
    }
    let (outbox, inbox) = mpsc::channel();
    (1..=3).for_each(|n| outbox.send(n).unwrap());
    let (job, one) = (Job::failing(2), || Cell::new(1));
    let text = send(unsync(&job, inbox, vec![one()], &mut one(), one(), one(), 1u8)).await;
    assert_eq!(text.unwrap(), "7 Cell { value: 3 }");

    assert_eq!(send(Tally(Cell::new(0)).by_mut(&Job::failing(2))).await, Ok(3));
    assert_eq!(send(Tally(Cell::new(0)).by_value(&Job::failing(2))).await, Ok(3));
}

#[tokio::test(start_paused = true)]
async fn a_future_that_is_not_send_still_compiles() {
    #[retry]
    async fn local(job: Rc<Job>, count: &Cell<u32>) -> Result<Rc<u32>, Rc<Failed>> {
        let held = Rc::new(count.replace(count.get() + 1));
        sleep_ms(1).await;
        job.call().map(|_| held).map_err(Rc::new)
    }
    assert_eq!(local(Rc::new(Job::failing(2)), &Cell::new(1)).await, Ok(Rc::new(3)));
}

#[tokio::test(start_paused = true)]
async fn a_kept_argument_may_write_through_a_mut_ref_that_it_holds() {
    struct Request<'a> {
        log: &'a mut Vec<u32>,
    }
    impl Request<'_> {
        #[retry(keep(self, other))]
        async fn send(self, other: Request<'_>, job: &Job) -> Result<u32, Failed> {
            self.log.push(1);
            other.log.push(2);
            job.call()
        }
    }
    let (mut a, mut b) = (Vec::new(), Vec::new());
    assert_eq!(
        send(Request { log: &mut a }.send(Request { log: &mut b }, &Job::failing(1))).await,
        Ok(2)
    );
    assert_eq!((a, b), (vec![1, 1], vec![2, 2]));
}

#[tokio::test(start_paused = true)]
async fn the_manuals_ways_to_lend_a_mut_ref_that_the_macro_cannot_see() {
    type Log<'a> = &'a mut Vec<u8>;

    #[retry(keep(rest, optional, log))]
    async fn fill(
        job: &Job,
        mut rest: &mut [u8],
        optional: Option<&mut u8>,
        log: Log<'_>,
    ) -> Result<u32, Failed> {
        rest[0] = 7;
        rest = &mut std::mem::take(&mut rest)[1..];
        if let Some(count) = &mut optional {
            **count += 1;
        }
        for byte in &mut *log {
            *byte += 1;
        }
        job.call()
    }
    let (mut buffer, mut count, mut log) = ([0; 4], 0, vec![0]);
    assert_eq!(send(fill(&Job::failing(2), &mut buffer, Some(&mut count), &mut log)).await, Ok(3));
    assert_eq!((buffer, count, log), ([7, 7, 7, 0], 3, vec![3]));
}

#[tokio::test(start_paused = true)]
async fn an_argument_that_only_hooks_use_needs_no_key() {
    #[retry(on_retry = async |_, _| { log.push(count); count += 1 })]
    async fn run(job: &Job, log: &mut Vec<u32>, mut count: u32) -> Result<u32, Failed> {
        job.call()
    }
    let mut log = Vec::new();
    assert_eq!((send(run(&Job::failing(2), &mut log, 5)).await, log), (Ok(3), vec![5, 6]));
}

#[tokio::test(start_paused = true)]
async fn a_move_block_may_read_what_is_kept_or_change_a_variable_of_its_own() {
    #[retry(keep(offset))]
    async fn run(job: &Job, mut offset: u32) -> Result<u32, Failed> {
        let next = tokio::spawn(async move { u32::from(offset <= 9) + offset }).await.unwrap();
        let mut own = move || {
            let mut offset = next;
            offset += 10;
            offset
        };
        offset = (&mut own as &mut dyn FnMut() -> u32)();
        job.call().map(|_| offset)
    }
    assert_eq!(run(&Job::failing(2), 0).await, Ok(31));
}
