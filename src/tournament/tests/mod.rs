mod doubts;
mod exports;
mod games;
mod hall;
mod no_shows;
mod rules_of_1999;
mod setting_up;
mod two_tds;
