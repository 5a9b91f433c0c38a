//! A SQLite connection that can read the given tables and do nothing else.
//!
//! SQLite reaches files and the clock through a "VFS". Ours has only scratch files in memory,
//! and its clock is the time that the host gave, so `date('now')` obeys the core's rule too.
#![allow(unsafe_code, reason = "SQLite takes a VFS only as a C struct of C functions")]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::sync::{Arc, Once};

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags, ffi};

use super::{Context, SqlTable, functions, store_sheet, table};
use crate::relational::cassandra::Sheet;

const VFS_NAME: &CStr = c"colfam";
/// The most bytes in one value that a query builds.
const MAX_VALUE: i32 = 256 * 1024 * 1024;
/// Roughly a few milliseconds of SQLite's work.
const STEPS_BETWEEN_REPORTS: c_int = 100_000;

thread_local! {
    static NOW: Cell<i64> = const { Cell::new(0) };
}

pub fn open(
    tables: Vec<SqlTable>,
    sheets: &[Sheet],
    context: &Arc<Context>,
) -> rusqlite::Result<Connection> {
    let query = &context.query;
    NOW.set(query.now);
    let mut connection = in_memory()?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE)?;
    functions::register(&connection, query)?;
    let is_listed = query.reads_catalog();
    tables.into_iter().try_for_each(|it| table::register(&connection, it, is_listed, context))?;
    for sheet in sheets {
        connection.execute_batch("BEGIN")?;
        store_sheet(&connection, sheet, &[])?;
        connection.execute_batch("COMMIT")?;
    }
    connection.authorizer(Some(authorize))?;

    let context = Arc::clone(context);
    let should_stop =
        move || context.watcher.report("Querying", 0, 0).map_err(|e| context.fail(e)).is_err();
    connection.progress_handler(STEPS_BETWEEN_REPORTS, Some(should_stop))?;
    Ok(connection)
}

/// An empty database that can reach no file.
pub fn in_memory() -> rusqlite::Result<Connection> {
    register_vfs();
    let connection = Connection::open_in_memory_with_flags_and_vfs(OpenFlags::default(), VFS_NAME)?;
    // With scratch files, a sort works in runs that fit the processor's cache, and is much faster.
    connection.execute_batch("PRAGMA temp_store = FILE; PRAGMA cache_size = -1000")?;
    Ok(connection)
}

fn authorize(request: AuthContext<'_>) -> Authorization {
    let allowed = match request.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => true,
        AuthAction::Pragma { pragma_name, .. } => ["table_info", "table_xinfo", "table_list"]
            .contains(&pragma_name.to_lowercase().as_str()),
        // SQLite asks this when it sets up a built-in table like `json_each`, and writes nothing.
        AuthAction::Update { table_name: "sqlite_master", .. } => true,
        _ => false,
    };
    if allowed { Authorization::Allow } else { Authorization::Deny }
}

fn register_vfs() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        let Some(memory) = memory_vfs() else { return };
        let vfs = ffi::sqlite3_vfs {
            iVersion: 2,
            szOsFile: memory.szOsFile,
            mxPathname: 512,
            zName: VFS_NAME.as_ptr(),
            xOpen: Some(open_scratch),
            xFullPathname: Some(resolve_nothing),
            xCurrentTimeInt64: Some(current_time),
            // SAFETY: the other fields are pointers and optional functions, for which zero is
            // "none". SQLite calls those only for a file that it has opened.
            ..unsafe { std::mem::zeroed() }
        };
        // SAFETY: SQLite keeps the pointer for ever, and the struct is leaked to match.
        unsafe { ffi::sqlite3_vfs_register(Box::leak(Box::new(vfs)), 0) };
    });
}

/// SQLite's own VFS for files in memory.
fn memory_vfs() -> Option<&'static ffi::sqlite3_vfs> {
    // SAFETY: the name ends in a zero, and the answer is null or lives for ever.
    unsafe { ffi::sqlite3_vfs_find(c"memdb".as_ptr()).as_ref() }
}

/// A scratch file is the only kind that has no name.
unsafe extern "C" fn open_scratch(
    vfs: *mut ffi::sqlite3_vfs,
    name: ffi::sqlite3_filename,
    file: *mut ffi::sqlite3_file,
    flags: c_int,
    flags_out: *mut c_int,
) -> c_int {
    match memory_vfs().and_then(|memory| memory.xOpen).filter(|_| name.is_null()) {
        // SAFETY: these are SQLite's own arguments, and `file` has the size that `memdb` asks for.
        Some(open) => unsafe { open(vfs, name, file, flags, flags_out) },
        None => ffi::SQLITE_CANTOPEN,
    }
}

extern "C" fn resolve_nothing(
    _: *mut ffi::sqlite3_vfs,
    _: *const c_char,
    _: c_int,
    _: *mut c_char,
) -> c_int {
    ffi::SQLITE_CANTOPEN
}

unsafe extern "C" fn current_time(_: *mut ffi::sqlite3_vfs, out: *mut ffi::sqlite3_int64) -> c_int {
    const UNIX_EPOCH_IN_JULIAN_MILLISECONDS: i64 = 210_866_760_000_000;
    // SAFETY: SQLite passes a pointer to an integer of its own for the answer.
    unsafe { out.write(NOW.get().saturating_add(UNIX_EPOCH_IN_JULIAN_MILLISECONDS)) };
    ffi::SQLITE_OK
}
