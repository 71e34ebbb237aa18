// The mutants that are played on a stage: in its model's replies, in the requests that the model is
// said to have got, and among its processes.
#pragma once

namespace qa {

class Stage;

// Call before the scenario writes its script. It does nothing outside a mutation run.
void PlayMutantsOn(Stage& stage);

}  // namespace qa
