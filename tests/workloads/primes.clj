(defn prime? [n] (not-any? #(zero? (mod n %)) (range 2 n)))
(println (filter prime? (range 2 60)))
