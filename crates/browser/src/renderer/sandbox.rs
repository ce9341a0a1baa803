//! What confines a renderer on Linux. Either of seccomp and Landlock alone keeps it from the user's files.

use std::{
    collections::BTreeMap,
    error::Error,
    fs::File,
    os::unix::fs::FileExt,
    sync::{LazyLock, OnceLock},
};

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetStatus, Scope};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// For memory, threads, time, and descriptors that are open already.
const CALLS: &[libc::c_long] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_close,
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_futex,
    libc::SYS_getpid,
    libc::SYS_getrandom,
    libc::SYS_gettid,
    libc::SYS_gettimeofday,
    libc::SYS_madvise,
    libc::SYS_mmap,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_ppoll,
    libc::SYS_pread64,
    libc::SYS_read,
    libc::SYS_recvfrom,
    libc::SYS_restart_syscall,
    libc::SYS_rseq,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sched_getaffinity,
    libc::SYS_sched_yield,
    libc::SYS_sendto,
    libc::SYS_set_robust_list,
    libc::SYS_sigaltstack,
    libc::SYS_write,
    libc::SYS_writev,
];

/// Opened while that is still possible.
static MEMORY_USE: OnceLock<File> = OnceLock::new();
/// The limit that the user started us with. Ours is never above it.
static GIVEN_DATA_LIMIT: LazyLock<Rlimit> = LazyLock::new(|| getrlimit(Resource::Data));

/// Confines this thread, and those that it starts. Returns the mechanisms that the kernel has put in force.
pub fn enter() -> Vec<&'static str> {
    let _ = File::open("/proc/self/statm").map(|file| MEMORY_USE.set(file));
    let has_landlock = restrict_access().is_ok_and(|status| status != RulesetStatus::NotEnforced);
    let mechanisms = [("Landlock", has_landlock), ("seccomp", restrict_calls().is_ok())];
    mechanisms.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}

/// A ruleset without rules denies all that it handles.
fn restrict_access() -> Result<RulesetStatus, landlock::RulesetError> {
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V6))?
        .handle_access(AccessNet::from_all(ABI::V6))?
        .scope(Scope::from_all(ABI::V6))?;
    Ok(ruleset.create()?.restrict_self()?.ruleset)
}

fn restrict_calls() -> Result<(), Box<dyn Error>> {
    let condition = |argument, test, value: i32| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
    };
    let when = |argument, test, value| SeccompRule::new(vec![condition(argument, test, value)?]);
    let own_data_limit =
        vec![condition(0, SeccompCmpOp::Eq, 0)?, condition(1, SeccompCmpOp::Eq, Resource::Data as i32)?];
    let is = |argument, value| when(argument, SeccompCmpOp::Eq, value);
    let mut rules: BTreeMap<_, _> = CALLS.iter().map(|&call| (call, Vec::new())).collect();
    rules.extend([
        (
            libc::SYS_clone,
            vec![when(0, SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64), libc::CLONE_THREAD)?],
        ),
        (libc::SYS_fcntl, vec![is(1, libc::F_DUPFD_CLOEXEC)?, is(1, libc::F_GETFD)?]),
        (libc::SYS_prctl, vec![is(0, libc::PR_SET_NAME)?]),
        (libc::SYS_prlimit64, vec![SeccompRule::new(own_data_limit)?]),
        (libc::SYS_tgkill, vec![is(0, std::process::id() as i32)?]),
    ]);
    // On this error libc falls back from `clone3`, whose flags a filter cannot read, to `clone`.
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter =
        SeccompFilter::new(rules, refusal, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

pub fn limit_data(bytes: usize) {
    let current = GIVEN_DATA_LIMIT.current.unwrap_or(u64::MAX).min(bytes as u64);
    let _ = setrlimit(Resource::Data, Rlimit { current: Some(current), ..*GIVEN_DATA_LIMIT });
}

pub fn resident_bytes() -> Option<usize> {
    memory_use(1)
}

/// What [`limit_data`] counts.
pub fn data_bytes() -> Option<usize> {
    memory_use(5)
}

fn memory_use(field: usize) -> Option<usize> {
    let mut buffer = [0; 128];
    let length = MEMORY_USE.get()?.read_at(&mut buffer, 0).ok()?;
    let pages: usize = str::from_utf8(&buffer[..length]).ok()?.split(' ').nth(field)?.parse().ok()?;
    Some(pages * rustix::param::page_size())
}
