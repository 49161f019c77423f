// The nodes of a model are many programs, and a session runs only what its fetches need. An If or a
// While runs as a whole, so it must not tie together what different *clients* need. A client is a
// signature, or another node that can be fetched.
#pragma once
#include "pass/functionalize/conditionals.h"
#include "pass/functionalize/frames.h"

// Notes the model that the function has the nodes of, if it has.
void tfcNoteModel(TfcDraft *draft, MlirOperation function);
// Erases what no client can run within loops, which makes `frames` stale. Declines if a signature
// would, through a whole loop, write a variable or need a feed that it does not now.
bool tfcTrimLoops(TfcDraft *draft, MlirOperation graph, TfcFrames frames);
// Sets the clients of each place, and erases what none can run within branches.
void tfcFindClients(TfcDraft *draft, MlirOperation graph, TfcPlaces places);
