#pragma once

namespace lanescope::remote {

// Takes one request from standard input, records it, and sends the profile back. Returns the exit status.
// The profile is kept until the other end has it, so a lost connection loses nothing.
int serve();

}  // namespace lanescope::remote
