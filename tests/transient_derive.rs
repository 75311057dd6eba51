//! `#[derive(Transient)]`.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use retry_core::testing::Scope;
use retry_core::{Rejected, TimedOut, Transient, Verdict, retry, transient};

const PAUSE: Verdict = Verdict::After(Duration::from_secs(9));

/// Its verdict cannot be found in a chain of causes.
#[derive(Debug, thiserror::Error)]
#[error("slow down")]
struct SlowDown;

impl Transient for SlowDown {
    fn verdict(&self) -> Verdict {
        PAUSE
    }
}

/// Like the error of a crate that has not heard of `Transient`.
#[derive(Debug, thiserror::Error)]
#[error("the driver failed")]
struct Driver(#[source] io::Error);

#[derive(Debug, thiserror::Error, Transient)]
enum AppError {
    #[error(transparent)]
    Transparent(io::Error),
    #[error("from")]
    From(#[from] Driver),
    #[error("tagged")]
    Tagged(u8, #[source] Arc<Driver>),
    #[error("named")]
    Named { key: u8, source: Box<dyn Error + Send + Sync> },
    #[error("tagged beside a field named {source}")]
    TaggedBeforeNamed {
        source: &'static str,
        #[source]
        cause: io::Error,
    },
    #[error("optional")]
    Optional(#[source] Option<io::Error>),
    #[error(transparent)]
    Any(anyhow::Error),
    #[error("nested")]
    Nested(#[source] Box<AppError>),
    #[error(transparent)]
    Hinted(SlowDown),
    #[error("no source")]
    NoSource(io::Error),
    #[error("no such key")]
    NoSuchKey,
    #[error("the disk failed")]
    #[permanent]
    Disk(#[source] io::Error),
    #[error("not ready")]
    #[transient]
    NotReady,
    #[error("locked by {0}")]
    #[transient]
    Locked(String),
    #[error("the upload failed")]
    #[transient]
    Upload(#[source] io::Error),
    #[error("busy")]
    #[transient]
    Busy(Option<SlowDown>),
}

fn reset() -> io::Error {
    ErrorKind::ConnectionReset.into()
}

fn not_found() -> io::Error {
    ErrorKind::NotFound.into()
}

#[test]
fn a_variant_with_a_source_is_judged_by_it() {
    let variants: [fn(io::Error) -> AppError; 8] = [
        AppError::Transparent,
        |error| Driver(error).into(),
        |error| AppError::Tagged(1, Arc::new(Driver(error))),
        |error| AppError::Named { key: 1, source: error.into() },
        |cause| AppError::TaggedBeforeNamed { source: "cache", cause },
        |error| AppError::Optional(Some(error)),
        |error| AppError::Any(error.into()),
        |error| AppError::Nested(Box::new(AppError::Transparent(error))),
    ];
    for variant in variants {
        let verdicts = [reset(), not_found()].map(|error| transient(&variant(error)));
        assert_eq!(verdicts, [Verdict::Retry, Verdict::Stop], "{}", variant(reset()));
    }
}

#[test]
fn a_report_that_only_derefs_to_an_error_is_judged_by_its_causes() {
    struct Report(Box<dyn Error + Send + Sync>);

    impl std::ops::Deref for Report {
        type Target = dyn Error + Send + Sync;

        fn deref(&self) -> &Self::Target {
            &*self.0
        }
    }
    #[derive(Transient)]
    struct Failure(#[source] Report);

    let verdicts = [reset(), not_found()].map(|error| transient(&Failure(Report(error.into()))));
    assert_eq!(verdicts, [Verdict::Retry, Verdict::Stop]);
}

#[test]
fn a_sources_own_impl_comes_before_its_causes() {
    assert_eq!(transient(&AppError::Hinted(SlowDown)), PAUSE);
    assert_eq!(transient(&AppError::Nested(Box::new(AppError::Disk(reset())))), Verdict::Stop);
}

#[test]
fn a_variant_with_no_source_or_marked_so_is_permanent() {
    use AppError::{Disk, NoSource, NoSuchKey, Optional};
    for error in [NoSuchKey, NoSource(reset()), Optional(None), Disk(reset())] {
        assert_eq!(transient(&error), Verdict::Stop, "{error}");
    }
}

#[test]
fn a_variant_marked_transient_is_retried_with_its_fields_hint() {
    use AppError::{Busy, Locked, NotReady, Upload};
    for error in [NotReady, Locked("ada".into()), Upload(not_found()), Busy(None)] {
        assert_eq!(transient(&error), Verdict::Retry, "{error}");
    }
    assert_eq!(transient(&Busy(Some(SlowDown))), PAUSE);
}

#[test]
fn no_mark_gets_a_rejected_call_retried() {
    #[derive(Transient)]
    #[transient]
    struct Any(anyhow::Error);

    assert_eq!(transient(&AppError::Upload(Rejected.into())), Verdict::Stop);
    assert_eq!(transient(&Any(Rejected.into())), Verdict::Stop);
    assert_eq!(transient(&Any(not_found().into())), Verdict::Retry);
}

#[test]
fn a_struct_is_judged_like_a_variant() {
    #[derive(Debug, thiserror::Error, Transient)]
    #[error(transparent)]
    struct Opaque(AppError);

    #[derive(Transient)]
    #[transient]
    struct Marked;

    #[derive(Transient)]
    struct Plain;

    assert_eq!(transient(&Opaque(AppError::Hinted(SlowDown))), PAUSE);
    assert_eq!([transient(&Marked), transient(&Plain)], [Verdict::Retry, Verdict::Stop]);
}

#[test]
fn only_a_generic_source_must_be_transient() {
    #[derive(Transient)]
    enum Generic<'a, E, Key>
    where
        Key: Copy,
    {
        Inner(#[source] E),
        Nested(#[source] Box<Self>),
        #[transient]
        Locked(Key),
        #[transient]
        Text(&'a str),
    }
    let text = String::from("later");
    let nested = Generic::Nested(Box::new(Generic::Inner(SlowDown)));
    let errors = [nested, Generic::Locked(7), Generic::Text(&text)];

    let verdicts = errors.map(|error| transient(&error));
    assert_eq!(verdicts, [PAUSE, Verdict::Retry, Verdict::Retry]);
}

#[test]
fn an_enum_may_be_transparent_as_a_whole_or_empty() {
    #[derive(Debug, thiserror::Error, Transient)]
    #[error(transparent)]
    enum Whole {
        Late(TimedOut),
        #[error("no source")]
        NoSource(TimedOut),
    }
    #[derive(Transient)]
    enum Never {}

    assert_eq!(transient(&Whole::Late(TimedOut)), Verdict::Retry);
    assert_eq!(transient(&Whole::NoSource(TimedOut)), Verdict::Stop);
    assert_eq!(None::<&Never>.map(transient), None);
}

#[test]
fn the_crate_may_have_another_path() {
    mod facade {
        pub use retry_core as retries;
    }
    #[derive(facade::retries::Transient)]
    #[transient(crate = facade::retries)]
    struct Failure {
        source: TimedOut,
    }
    assert_eq!(transient(&Failure { source: TimedOut }), Verdict::Retry);
}

#[test]
fn the_attribute_obeys_the_derived_verdicts() {
    #[retry(blocking, tries = 9, jitter = "none", attempt = n, when = transient)]
    fn load() -> Result<(), AppError> {
        Err(match n {
            1 => AppError::Transparent(reset()),
            2 => AppError::Hinted(SlowDown),
            _ => AppError::NoSuchKey,
        })
    }
    let (result, retries) = Scope::new().run_blocking(load);

    assert!(matches!(result, Err(AppError::NoSuchKey)));
    assert!(retries.iter().map(|retry| retry.wait.as_millis()).eq([100, 9000]));
}

#[test]
fn a_generic_type_may_hold_itself_and_come_out_of_a_macro() {
    macro_rules! error_type {
        ($cause:ty) => {
            #[derive(Transient)]
            enum Nested<E> {
                Leaf(#[source] $cause),
                ByName(#[source] Box<Nested<E>>),
                BySelf(#[source] Box<Self>),
            }
        };
    }
    error_type!(Option<E>);
    let nested = |cause| Nested::ByName(Box::new(Nested::BySelf(Box::new(Nested::Leaf(cause)))));
    assert_eq!([Some(SlowDown), None].map(|cause| nested(cause).verdict()), [PAUSE, Verdict::Stop]);
}
