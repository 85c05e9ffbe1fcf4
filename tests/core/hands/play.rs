//! Two players at a table: whose turn it is, how long they think, and when they press.

use std::ops::RangeInclusive;

use boardwatch_core::AlertKind;
use boardwatch_core::chess::{BySide, Side, Variant};
use boardwatch_core::time::Millis;
use shakmaty::{Bitboard, Board, Position, Role};

use super::case::{Expected, PRESS_DEADLINE};
use super::clock::ClockAction;
use super::dice::Dice;
use super::fiddling::NO_ORDER;
use super::games::{self, Game, Ply};
use super::habits::{Habit, Habits};
use super::moving::Pace;
use super::plants::Plant;
use super::sensors::SensorModel;
use super::table::{Outage, TableHistory};

/// How long the players think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tempo {
    /// Mostly for a second or two, and for nine at most.
    Blitz,
    /// For 2 to 30 seconds on four moves in five. The rest, and recaptures, are as in blitz.
    Rapid,
}

pub struct ModelPlayers {
    pub dice: Dice,
    pub sensors: SensorModel,
    pub table: TableHistory,
    pub answers: Expected,
    habits: Habits,
    tempo: Tempo,
    pub shown: Habits,
    pub variant: Variant,
    /// How the pieces are set up for this game, or for the next once it is over.
    pub start: Board,
    pub game: Game,
    pub turn_state: TurnState,
}

/// What one game's turns need to know of each other.
#[derive(Default)]
pub struct TurnState {
    /// The game goes on for at least this many plies, unless it cannot.
    pub length: usize,
    /// Squares that hold a piece which the sensors do not show there.
    pub unsensed: Bitboard,
    pub clock_away: bool,
    /// When the last ply was complete on the board.
    pub landed: Millis,
    /// Whether the last ply had a press that the sensors are sure to show.
    pub press_seen: bool,
    /// The record is known only this far.
    pub known_plies: Option<usize>,
    /// A violation has ended the game.
    pub cut_short: bool,
    scramble_from: Option<usize>,
    /// Whether the reply may begin before the press.
    interruptible: bool,
    /// The last mover will press after the reply.
    pub press_owed: bool,
    /// No press comes before this, lest it hide the one before.
    press_after: Millis,
    pressed: BySide<Millis>,
}

impl ModelPlayers {
    pub fn act(
        dice: Dice,
        sensors: SensorModel,
        habits: &Habits,
        plant: Option<Plant>,
        variant: Variant,
        tempo: Tempo,
    ) -> Self {
        let start = games::choose_start(variant, &dice);
        let mut play = Self {
            dice,
            sensors,
            table: TableHistory::new(sensors.increment, start.clone()),
            variant,
            start,
            answers: Expected::default(),
            habits: habits.clone(),
            tempo,
            shown: Habits::new(),
            game: Game::default(),
            turn_state: TurnState::default(),
        };
        play.does(Habit::Unhurried);
        let games = if play.does(Habit::SeveralGames) {
            play.dice.count(2..=3)
        } else {
            1
        };
        let planted_in = play.dice.count(1..=games);
        for number in 1..=games {
            play.play_game(plant.filter(|_| number == planted_in));
            play.end_game(number < games);
        }
        play
    }

    fn play_game(&mut self, mut plant: Option<Plant>) {
        let length = self.dice.count(10..=70) + self.dice.count(0..=60);
        let plant_from = self.dice.count(0..=length - 1);
        let seeks_mate = self.dice.percent(35);
        self.game = Game::new(self.start.clone(), self.variant);
        self.turn_state = TurnState {
            length,
            scramble_from: (self.inclined(Habit::Scramble))
                .then(|| length.saturating_sub(self.dice.count(8..=30))),
            ..TurnState::default()
        };
        let first_change = self.table.changes.len();
        self.open_game();
        while !self.turn_state.cut_short && !self.game.position.is_game_over() {
            let plies = self.game.past.len();
            let overtime = plies.checked_sub(self.turn_state.length);
            let waits = (plant.is_some() || seeks_mate) && overtime < Some(30);
            if overtime.is_some() && !waits && self.could_end_here() {
                break;
            }
            if plies >= plant_from && plant.is_some_and(|plant| self.plant(plant).is_some()) {
                plant = None;
            } else if self.mishap().is_none() {
                self.take_turn(self.next_ply(seeks_mate && overtime.is_some() && plant.is_none()));
            }
        }
        self.sprinkle_lifts(first_change);
    }

    fn next_ply(&self, finishing: bool) -> Ply {
        let finish = finishing.then(|| self.game.choose_finish(&self.dice));
        (finish.flatten())
            .or_else(|| self.game.choose(&self.dice))
            .or_else(|| self.dice.pick(games::legal(&self.game.position)))
            .expect("the game is not over")
    }

    fn open_game(&mut self) {
        self.table.work_clock(ClockAction::Set(0));
        self.wait(1_500..=6_000);
        if self.sensors.poll.is_none() {
            return;
        }
        // The clock is set to whatever the game will need, and not to the book's five minutes.
        self.excuse(AlertKind::ClockSetting);
        if self.does(Habit::LateClock) {
            let plies = self.dice.count(1..=4);
            for ply in (self.game.plan(&self.dice, plies, |_, _| true)).unwrap_or_default() {
                self.take_turn(ply);
            }
            self.settle();
        } else if self.does(Habit::EarlyHandling) {
            self.handle_some_pieces();
        }
        self.table.work_clock(ClockAction::Run(self.game.turn()));
        let is_usual = self.game.past.is_empty() && self.variant.is_standard();
        if is_usual && self.does(Habit::KnightsHome) {
            self.knights_out_and_home();
        }
    }

    pub fn take_turn(&mut self, ply: Ply) {
        self.take_turn_shown_as(ply, ply);
    }

    /// Plays `ply`, which the sensors see as `shown`.
    pub fn take_turn_shown_as(&mut self, ply: Ply, shown: Ply) {
        let mut pace = self.think(ply);
        self.part_moves_of_one_piece(ply);
        if pace != Pace::Brisk && self.turn_state.unsensed.is_empty() {
            self.touch_harmlessly(ply);
        }
        let on_the_clock = self.on_the_clock();
        self.game.play(ply);
        let is_last = games::is_stuck(&self.game.position);
        let forgets = on_the_clock && (is_last && self.dice.percent(60) || self.forgets_press());
        let presses = on_the_clock && !forgets;
        if presses && pace == Pace::Easy {
            pace = Pace::Leisurely;
        }

        let queens = ply.promotion == Some(Role::Queen);
        if presses && queens && !is_last && self.does(Habit::QueenAfterPress) {
            return self.queen_after_press(shown);
        }
        self.carry_out(shown, pace);
        self.turn_state.press_seen = false;
        if presses && !is_last {
            self.press_with_habits(shown, pace);
        } else if !forgets {
            self.catch_up_or_press(ply.side(), pace);
        }
    }

    /// Lets time pass until the player reaches for a piece.
    fn think(&mut self, ply: Ply) -> Pace {
        let press = self.table.now;
        let soonest = if std::mem::take(&mut self.turn_state.interruptible) {
            self.turn_state
                .landed
                .max(self.turn_state.pressed[ply.side()])
        } else {
            press
        };
        let scrambling =
            (self.turn_state.scramble_from).is_some_and(|from| self.game.past.len() >= from);
        if scrambling && self.shows(Habit::Scramble)
            || self.game.is_recapture(ply) && self.does(Habit::QuickRecapture)
        {
            self.table.now = soonest + self.dice.ms(20..=300);
            return Pace::Brisk;
        }
        let press_seen = press + self.sensors.clock_lag();
        if self.tempo == Tempo::Rapid && self.dice.percent(80) {
            self.table.now = press_seen + self.dice.ms(2_000..=30_000);
            return Pace::Easy;
        }
        if self.does(Habit::EarlyReply) {
            self.table.now = self.dice.ms(soonest.max(press - 500)..=press_seen) + 20;
            // A piece lifted before the press and held for long would look knocked over.
            let early = self.table.now < press;
            return if early { Pace::Brisk } else { Pace::Easy };
        }
        self.table.now = press_seen;
        let longest = self.dice.one_of([600, 1_500, 1_500, 3_000, 9_000]);
        self.wait(100..=longest);
        Pace::Easy
    }

    /// A piece that moves twice running is seen at rest when the reply between lands. Otherwise any
    /// square that it crosses next could be where the first move ended.
    fn part_moves_of_one_piece(&mut self, ply: Ply) {
        let own_last = self.game.past.iter().nth_back(1);
        if own_last.is_some_and(|(_, last)| last.to == ply.from) {
            let reply_seen = self.turn_state.landed + self.sensors.board_lag();
            self.table.wait_until(reply_seen + NO_ORDER);
        }
    }

    fn forgets_press(&mut self) -> bool {
        self.turn_state.press_owed = self.dice.percent(50) && self.does(Habit::LatePress);
        self.turn_state.press_owed || self.does(Habit::ForgottenPress)
    }

    fn catch_up_or_press(&mut self, side: Side, pace: Pace) {
        self.reach_for_clock(pace);
        if self.table.clock.running == Some(!side)
            && std::mem::take(&mut self.turn_state.press_owed)
        {
            self.press(!side);
            self.wait(200..=1_200);
        }
        self.press(side);
        self.turn_state.press_seen = false;
    }

    fn press_with_habits(&mut self, ply: Ply, pace: Pace) {
        let side = ply.side();
        if pace != Pace::Brisk && self.does(Habit::KnockedOver) {
            self.knock_over_and_restore();
            return self.press_in_sight(side);
        }
        let late = pace != Pace::Brisk && self.does(Habit::LatePress);
        if late {
            self.wait(2_000..=8_000);
        }
        self.reach_for_clock(pace);
        self.press(side);
        self.turn_state.interruptible = !late;
        if self.does(Habit::Centring) {
            self.centre(ply.to);
        }
    }

    pub fn reach_for_clock(&mut self, pace: Pace) {
        self.wait(if pace == Pace::Brisk {
            60..=300
        } else {
            120..=900
        });
    }

    /// Presses the clock, which does nothing if that side of the lever is already down.
    pub fn press(&mut self, side: Side) {
        if self.table.clock.running == Some(side) {
            self.table.wait_until(self.turn_state.press_after);
            let in_sight = self.table.now > self.table.last_lever() + self.sensors.clock_lag();
            self.turn_state.press_seen = in_sight && !self.turn_state.clock_away;
            self.table.work_clock(ClockAction::Press(side));
            self.turn_state.pressed[side] = self.table.now;
        }
    }

    /// A press that cannot share one reading of the clock with the press before or after it.
    pub fn press_in_sight(&mut self, side: Side) {
        let lag = self.sensors.clock_lag();
        self.table.wait_until(self.table.last_lever() + lag + 1);
        self.press(side);
        self.turn_state.press_after = self.table.now + lag;
    }

    /// A move with nothing odd about it, and its press.
    pub fn move_plainly(&mut self, ply: Ply) {
        self.carry_out(ply, Pace::Plain);
        self.reach_for_clock(Pace::Plain);
        self.turn_state.press_seen = false;
        self.press_in_sight(ply.side());
    }

    /// Whether an offence may be made so that only the presses show whose it was.
    pub fn relies_on_presses(&self) -> bool {
        self.sensors.poll.is_some() && !self.habits.contains(&Habit::Unhurried)
    }

    pub fn clock_is_watched(&self) -> bool {
        self.table.clock.running.is_some() && !self.turn_state.clock_away
    }

    /// Whether the sensors can see the time of the side to move running.
    pub fn on_the_clock(&self) -> bool {
        self.clock_is_watched() && self.table.clock.running == Some(self.game.turn())
    }

    pub fn wait(&mut self, range: RangeInclusive<Millis>) {
        self.table.now += self.dice.ms(range);
    }

    /// Waits until the referee has been told of everything so far.
    pub fn settle(&mut self) {
        let table = &mut self.table;
        table.wait_until(table.still_from() + self.sensors.board_lag());
        table.wait_until(table.last_lever() + self.sensors.clock_lag());
        if let Some((Outage::Host, stall)) = table.outages.last() {
            table.wait_until(stall.end + 1);
        }
        self.turn_state.interruptible = false;
    }

    /// Waits until the last press has been judged.
    pub fn outwait_deadline(&mut self) {
        self.settle();
        self.wait(PRESS_DEADLINE + 50..=PRESS_DEADLINE + 1_500);
    }

    /// Whether the players would show this habit now, given the chance.
    pub fn inclined(&self, habit: Habit) -> bool {
        self.habits.contains(&habit) && self.dice.percent(habit.percent())
    }

    /// Notes that the habit showed. It is always true, to follow a condition.
    pub fn shows(&mut self, habit: Habit) -> bool {
        self.shown.insert(habit);
        true
    }

    pub fn does(&mut self, habit: Habit) -> bool {
        self.inclined(habit) && self.shows(habit)
    }

    pub fn excuse(&mut self, notice: AlertKind) {
        if !self.answers.excused.contains(&notice) {
            self.answers.excused.push(notice);
        }
    }

    pub fn expect_notice(&mut self, notice: AlertKind) {
        self.excuse(notice);
        if !self.answers.notices.contains(&notice) {
            self.answers.notices.push(notice);
        }
    }
}
