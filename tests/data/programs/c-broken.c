int main(void) { return score; }
