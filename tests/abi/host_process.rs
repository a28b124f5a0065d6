//! What the library does to its host's process, and puts up with from it. The programs are in tests/c/host.

use std::fs;
use std::process::Command;

use crate::support::native::{compiler, library, output, program, scratch};

fn host(name: &str) -> Command {
    Command::new(program(&format!("tests/c/host/{name}.c"), "c99"))
}

#[test]
fn no_tree_kernel_thread_count_or_float_mode_changes_an_answer() {
    assert_eq!(output(&mut host("same_answers")).trim().len(), 16);
}

#[test]
fn any_allocation_may_fail_and_no_thread_need_start() {
    assert!(output(host("failed_allocations").arg("1")).starts_with("survived"));
}

#[test]
fn a_cap_on_address_space_is_out_of_memory() {
    assert_eq!(output(&mut host("address_cap")), "passed\n");
}

#[test]
fn the_host_may_exit_while_its_threads_are_in_calls() {
    assert_eq!(output(&mut host("exit_while_busy")), "passed\n");
}

#[test]
fn it_is_loaded_a_thousand_times_and_beside_a_copy() {
    let (host, copy) = (scratch("loading"), scratch("libplumbray.so"));
    output(compiler("c99").args(["tests/c/host/loading.c", "-pthread", "-ldl", "-o"]).arg(&host));
    fs::copy(library(), &copy).unwrap();
    assert_eq!(output(Command::new(host).arg(library()).arg(copy)), "passed\n");
}
