mod club;
mod files;
mod games;
mod rules_of_1999;
mod setting_up;
