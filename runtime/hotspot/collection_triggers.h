#pragma once

namespace zygote {

// HotSpot starts a collection once its class metadata or its compiled code has grown by a certain amount. This leaves
// an app as much room as a new JVM has, whatever the template has loaded and compiled. Call it while the JVM is idle,
// after the template's last collection. It does nothing with a libjvm that lacks its symbol table.
void restart_collection_triggers();

}  // namespace zygote
