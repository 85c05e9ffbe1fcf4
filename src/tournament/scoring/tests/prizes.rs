use super::*;
use crate::tournament::pairings::Name;
use crate::tournament::scoring::prizes::{Eligibility, Payout, Prize, award};

fn prize(cents: u64, open_to: &Eligibility) -> Prize {
    let (name, open_to) = (Name::new(&cents.to_string()).unwrap(), open_to.clone());
    Prize {
        name,
        cents,
        open_to,
    }
}

const PLACE: &Eligibility = &Eligibility::Everyone;

fn under(under: u32) -> Eligibility {
    Eligibility::Rated { from: None, under }
}

/// What each player is paid. Each has a rating, or 0 for none, and their wins in two games.
fn paid(players: &[(u32, usize)], prizes: &[Prize], caps_shares: bool) -> Vec<u64> {
    let lines = vec!["Z"; players.len()];
    let mut table = table(SWISS, &lines);
    for (entry, &(rating, wins)) in table.entries.iter_mut().zip(players) {
        let game = |won| RoundResult::Game {
            opponent: 0,
            colour: None,
            result: if won {
                GameResult::Win
            } else {
                GameResult::Loss
            },
            is_confirmed: true,
        };
        entry.rounds = vec![game(wins > 0), game(wins > 1)];
        entry.player.rating = (rating > 0).then_some(rating);
    }
    let (pools, unwon) = award(
        &table,
        &standings(&table, &[]),
        prizes.to_vec(),
        caps_shares,
    );
    let shares = || pools.iter().flat_map(|pool| &pool.shares);
    let sum = |prizes: &[Prize]| prizes.iter().map(|it| it.cents).sum::<u64>();
    assert_eq!(
        shares().map(|it| it.cents).sum::<u64>() + sum(&unwon),
        sum(prizes)
    );
    let of = |entry: &Entry| {
        let own = Vec::from_iter(shares().filter(|it| it.name == entry.player.name));
        assert!(own.len() <= 1, "one cash prize a player");
        own.first().map_or(0, |it| it.cents)
    };
    table.entries.iter().map(of).collect()
}

#[test]
fn tied_players_share_the_places_that_they_fill_and_the_first_gets_the_odd_cent() {
    let prizes = [
        prize(6000, PLACE),
        prize(3000, PLACE),
        prize(1000, PLACE),
        prize(500, PLACE),
    ];
    let players = [
        (2000, 2),
        (1900, 2),
        (1800, 2),
        (1700, 1),
        (1600, 1),
        (1500, 0),
    ];
    assert_eq!(
        paid(&players, &prizes, true),
        [3334, 3333, 3333, 250, 250, 0]
    );
}

#[test]
fn a_class_prize_joins_the_pool_unless_its_winner_gets_more_from_it_alone() {
    let players = [(2000, 2), (1900, 2), (1300, 2)];
    let with = |class| {
        paid(
            &players,
            &[
                prize(900, PLACE),
                prize(600, PLACE),
                prize(class, &under(1400)),
            ],
            true,
        )
    };
    assert_eq!(with(300), [600, 600, 600]);
    assert_eq!(with(780), [750, 750, 780]);
}

#[test]
fn a_player_who_can_win_two_prizes_takes_the_larger_and_leaves_the_other() {
    let prizes = [
        prize(500, PLACE),
        prize(300, &under(1800)),
        prize(300, &under(1400)),
    ];
    assert_eq!(
        paid(&[(1300, 2), (1350, 1), (1200, 0)], &prizes, true),
        [500, 300, 300]
    );
    // The 1300 must bring in the lower class's prize, or the 1700 would bring in none.
    assert_eq!(
        paid(&[(1300, 1), (1700, 1), (2000, 2)], &prizes, true),
        [300, 300, 500]
    );
}

#[test]
fn a_share_is_capped_at_the_best_prize_open_to_its_winner_only_where_the_book_says() {
    let class = under(1800);
    let prizes = [
        prize(400, PLACE),
        prize(300, PLACE),
        prize(900, &class),
        prize(440, &class),
    ];
    let players = [(2000, 2), (1700, 2), (1600, 2), (1500, 2)];
    assert_eq!(paid(&players, &prizes, false), [510; 4]);
    assert_eq!(paid(&players, &prizes, true), [400, 547, 547, 546]);
}

#[test]
fn an_unrated_player_wins_no_class_prize_and_a_named_prize_goes_by_name() {
    let juniors = Eligibility::Named {
        players: vec![Name::new("player 3").unwrap()],
    };
    let prizes = [
        prize(300, &under(1400)),
        prize(200, &Eligibility::Unrated),
        prize(100, &juniors),
    ];
    assert_eq!(
        paid(&[(0, 2), (1500, 1), (1500, 0)], &prizes, true),
        [200, 0, 100]
    );
}

#[test]
fn rule_32c4_pays_in_proportion_but_at_least_half_of_a_fund_over_500_dollars() {
    let due = |cents, entries, based_on| {
        let prizes = [prize(cents, PLACE)];
        Payout::of(&prizes, entries, based_on).due(&prizes[0]).cents
    };
    assert_eq!(due(90_000, 40, Some(60)), 60_000);
    assert_eq!(due(90_000, 10, Some(60)), 45_000);
    assert_eq!(due(50_000, 10, Some(60)), 8_334);
    assert_eq!(due(50_001, 10, Some(60)), 25_001);
    assert_eq!([due(700, 99, Some(60)), due(700, 1, None)], [700; 2]);
}
