//! What the TD enters.

use boardwatch_core::chess::Side;
use boardwatch_core::{
    Action, ActionId, ActionKind, ByNumber, Claim, ClaimKind, Input, Ruling, Verdict,
};

use super::Scene;

impl Scene {
    /// Enters a claim, and returns the ruling, which takes effect at once.
    pub fn claim(&mut self, by: Side, kind: ClaimKind) -> Ruling {
        self.rule_on(Claim::new(by, kind))
    }

    /// Enters a claim with the TD's finding, and returns the ruling.
    pub fn claim_found(&mut self, by: Side, kind: ClaimKind, verdict: Verdict) -> Ruling {
        self.rule_on(Claim {
            verdict: Some(verdict),
            ..Claim::new(by, kind)
        })
    }

    /// Enters a claim, and returns the ruling, which waits for the TD to accept it.
    pub fn claim_pending(&mut self, by: Side, kind: ClaimKind) -> Ruling {
        self.rule_on(Claim {
            pending: true,
            ..Claim::new(by, kind)
        })
    }

    /// Enters a claim whose ruling may have to wait.
    pub fn enter_claim(&mut self, by: Side, kind: ClaimKind) -> &mut Self {
        self.tell(Input::Claim(Claim::new(by, kind)))
    }

    /// A new action, by a TD who sees the game as it is now. It is not sent.
    pub fn action(&mut self, kind: ActionKind) -> Action {
        let view = self.referee.view();
        self.actions += 1;
        Action {
            id: ActionId(format!("action-{}", self.actions)),
            td: "The TD".into(),
            automatic: false,
            again_after: None,
            game: ByNumber {
                game_number: view.game_number,
            },
            ply: view.ply,
            kind,
        }
    }

    pub fn send(&mut self, action: &Action) -> &mut Self {
        self.tell(Input::Action(Box::new(action.clone())))
    }

    /// Takes an action that must be in order, and returns it.
    #[track_caller]
    pub fn act(&mut self, kind: ActionKind) -> Action {
        let action = self.action(kind);
        self.referee.admit(&action).expect("the action is refused");
        self.send(&action);
        action
    }

    #[track_caller]
    pub fn undo(&mut self, action: &Action) -> Action {
        self.act(ActionKind::Undo {
            action: action.id.clone(),
        })
    }

    /// Enters a claim that rests on a move which is written down and not played.
    pub fn claim_writing(&mut self, by: Side, kind: ClaimKind, written: &str) -> Ruling {
        let written = Some(written.parse().unwrap());
        self.rule_on(Claim {
            written,
            ..Claim::new(by, kind)
        })
    }

    fn rule_on(&mut self, claim: Claim) -> Ruling {
        let earlier = self.rulings().len();
        self.tell(Input::Claim(claim));
        self.rulings()
            .pop()
            .filter(|_| self.rulings().len() > earlier)
            .expect("no ruling yet")
    }
}
