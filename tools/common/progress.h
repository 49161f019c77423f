// One line on a terminal that says what a long run is doing. Anywhere else there is none.
#pragma once

// `step` has to stay. The line appears once the run has taken a second.
void tfcShowProgress(const char *step);
// Removes the line for good.
void tfcEndProgress(void);
// Removes it until its next turn. The caller has locked stderr, and prints whole lines.
void tfcHideProgress(void);
