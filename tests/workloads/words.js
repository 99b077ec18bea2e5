var words = "fork once and start many times".split(" ");
print(words.map(function (word) { return word + ":" + word.length; }).sort().join(" "));
