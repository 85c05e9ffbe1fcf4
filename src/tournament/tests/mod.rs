mod exports;
mod games;
mod hall;
mod rules_of_1999;
mod setting_up;
