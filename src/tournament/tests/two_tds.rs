//! Two TDs at one form, and commands that come twice.

use serde_json::{Value, json};

use super::hall::*;
use crate::tournament::export::roster_csv;

/// A command from a form that showed `seen`, in which `changed` was typed.
fn edit(mut command: Value, seen: &Value, changed: Value) -> Value {
    for fields in [seen, &changed] {
        let fields = fields.as_object().unwrap().clone();
        command.as_object_mut().unwrap().extend(fields);
    }
    command["seen"] = seen.clone();
    command
}

#[test]
fn changes_to_different_fields_of_a_form_both_count() {
    let mut hall = open_round(1, "A-B");
    let forms = [
        (
            json!({"do": "set_section", "section": ""}),
            json!({"book": null, "time_control": null}),
            [json!({"book": "fide"}), json!({"time_control": "G/25"})],
        ),
        (
            json!({"do": "set_name"}),
            json!({"name": "", "site": ""}),
            [json!({"name": "Open"}), json!({"site": "Library"})],
        ),
        (
            json!({"do": "set_broadcast"}),
            json!({"on": false, "delay_s": 900}),
            [json!({"on": true}), json!({"delay_s": 60})],
        ),
        (
            json!({"do": "set_player", "was": "A"}),
            json!({"name": "A", "rating": null, "games": 0}),
            [json!({"rating": 1500}), json!({"games": 12})],
        ),
    ];
    for (command, seen, changes) in forms {
        for changed in changes {
            hall.command(edit(command.clone(), &seen, changed));
        }
    }
    assert_eq!([hall.view(1).book, hall.seated(1)], ["fide", "A v B G/25"]);
    let setup = &hall.tournament.setup;
    assert_eq!([&setup.name, &setup.site], ["Open", "Library"]);
    assert_eq!(json!(setup.broadcast), json!({"on": true, "delay_s": 60}));
    assert_eq!(
        rows(&roster_csv(&hall.tournament.roster))[0],
        "A,1500,12,no"
    );
}

#[test]
fn a_second_change_to_one_field_is_refused_with_what_it_now_holds() {
    let mut hall = open_round(0, "A-B");
    let seen = json!({"name": "", "site": ""});
    let naming = |name| edit(json!({"do": "set_name"}), &seen, json!({"name": name}));
    hall.command(naming("Open"));
    hall.command(naming("Open"));
    let refusal = hall.try_to(naming("Closed")).unwrap_err();
    assert!(refusal.contains("the name to \"Open\""), "{refusal}");
    assert_eq!(hall.tournament.setup.name, "Open");
}

#[test]
fn a_result_that_another_td_has_just_confirmed_is_not_replaced_unseen() {
    let mut hall = open_round(0, "A-B");
    let pairing = hall.id(1, 1);
    let confirm = |result, seen: Option<&str>| {
        let result = json!({"pairing": pairing, "game": 1, "result": result, "seen": seen});
        json!({"do": "confirm", "results": [result]})
    };
    hall.command(confirm("1-0", None));
    let refusal = hall.try_to(confirm("0-1", None)).unwrap_err();
    assert!(refusal.contains("TD has just confirmed 1-0"), "{refusal}");
    hall.command(confirm("0-1", Some("1-0")));
    assert_eq!(hall.games(1, 1), ["confirmed 0-1"]);
}

#[test]
fn a_swap_that_says_who_has_white_counts_once() {
    let mut hall = open_round(1, "A-B");
    let swap = json!({"do": "swap_colours", "pairing": hall.id(1, 1), "game": 1, "white": "B"});
    hall.command(swap.clone());
    hall.command(swap);
    assert_eq!(hall.seated(1), "B v A G/5");
}
