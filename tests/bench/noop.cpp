// The floor of every start-up figure: what it costs to run any program at all.
int main() {}
