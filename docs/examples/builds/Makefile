JDK := $(shell zygotectl env --print-home)

run: out/Prices.class
	"$(JDK)/bin/java" -cp out Prices 100

out/Prices.class: src/main/java/Prices.java
	"$(JDK)/bin/javac" -d out $<
