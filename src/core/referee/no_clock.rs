//! A table that is declared to have no clock. One that is plugged in all the same is not the
//! players', so nothing that it shows is a press, a flag or a trouble.

use super::equipment::{EquipmentFault, Trouble};
use super::{Input, Referee};

const CLOCK_TROUBLES: [Trouble; 3] = [
    Trouble::ClockLost,
    Trouble::Fault(EquipmentFault::ClockBattery),
    Trouble::Fault(EquipmentFault::LeverDisagrees),
];

impl Referee {
    /// Whether `input` is about a clock that the terms say is not there.
    pub(super) fn ignores_clock(&mut self, input: &Input) -> bool {
        match *input {
            _ if !self.game.terms.event.has_no_clock() => return false,
            Input::Clock(reading) => self.ignored_clock = Some(reading),
            Input::ClockLost | Input::ClockTurned => self.ignored_clock = None,
            Input::Fault(fault, _) => return CLOCK_TROUBLES.contains(&Trouble::Fault(fault)),
            _ => return false,
        }
        true
    }

    /// Lets go of the clock, or takes it up again, as the terms now have it. A stopped clock sends
    /// nothing, so its last reading is kept meanwhile.
    pub(super) fn follow_clock_term(&mut self) {
        if self.game.terms.event.has_no_clock() {
            self.ignored_clock = self.sensors.clock.reading().or(self.ignored_clock);
            self.sensors.clock.disconnect();
            for trouble in CLOCK_TROUBLES {
                self.troubles.end(trouble, &mut self.sink);
            }
        } else if let Some(reading) = self.ignored_clock.take() {
            self.read_clock(reading);
        }
    }
}
