data class Loan(
    val reader: String,
    val daysLate: Int,
)

fun finesInCents(loans: List<Loan>) = loans.groupBy { it.reader }.mapValues { (_, own) -> own.sumOf { 20 * it.daysLate } }

fun main() {
    println(finesInCents(listOf(Loan("Ada", 3), Loan("Ben", 0), Loan("Ada", 1))))
}
